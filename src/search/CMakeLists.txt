byway_module(search FOLDERS core exec feedback guided mutators options schedule stages
             USES byway_concolic byway_corpus byway_coverage byway_crashes byway_model byway_run byway_solver)
