byway_module(blockers FOLDERS attack diagnosis flow proof reasons
             USES byway_concolic byway_coverage byway_search)
