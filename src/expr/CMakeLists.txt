byway_module(expr USES byway_base)
