byway_module(sites USES byway_base dep::llvm)
