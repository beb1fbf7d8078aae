byway_module(search USES byway_run byway_solver)
