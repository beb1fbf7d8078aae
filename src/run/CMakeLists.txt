byway_module(run USES byway_program byway_instrument byway_expr)
