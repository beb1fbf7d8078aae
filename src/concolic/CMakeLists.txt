byway_module(concolic USES byway_run byway_solver)
