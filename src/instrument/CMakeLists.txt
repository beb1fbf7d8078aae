byway_module(instrument USES byway_sites)
