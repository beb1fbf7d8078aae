byway_module(model USES byway_base byway_expr byway_sites byway_solver dep::gmp)
