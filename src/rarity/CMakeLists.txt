byway_module(rarity USES byway_corpus byway_coverage byway_run)
