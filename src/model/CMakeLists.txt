byway_module(model FOLDERS cfg export paths selectivity taint
             USES byway_base byway_expr byway_instrument byway_program byway_record byway_sites byway_solver dep::gmp)
configure_file(export/paths.pl ${PROJECT_BINARY_DIR}/share/byway/paths.pl COPYONLY)
