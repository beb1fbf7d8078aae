byway_module(concolic FOLDERS faults USES byway_corpus byway_run byway_solver dep::z)
