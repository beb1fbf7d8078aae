byway_module(coverage USES byway_model byway_run byway_solver)
