byway_module(blockers USES byway_concolic byway_coverage)
