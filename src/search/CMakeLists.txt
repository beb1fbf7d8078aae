byway_module(search USES byway_coverage byway_model byway_run byway_solver)
