byway_module(spelling USES byway_base byway_record)
