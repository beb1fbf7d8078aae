byway_module(coverage USES byway_model byway_run byway_search byway_solver)
