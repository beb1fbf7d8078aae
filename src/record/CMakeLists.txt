byway_module(record USES byway_base dep::elf dep::zstd)
