byway_module(corpus USES byway_base byway_options)
