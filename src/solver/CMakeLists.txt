byway_module(solver USES byway_expr dep::z3 dep::bdd dep::gmp)
