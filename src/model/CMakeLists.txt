byway_module(model USES byway_base byway_expr byway_program byway_record byway_sites byway_solver dep::gmp)
configure_file(paths.pl ${PROJECT_BINARY_DIR}/share/byway/paths.pl COPYONLY)
