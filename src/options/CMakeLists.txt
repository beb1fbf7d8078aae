byway_module(options USES byway_base)
