byway_module(crashes USES byway_corpus byway_run)
