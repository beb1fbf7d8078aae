byway_module(labels USES byway_base byway_expr byway_solver byway_spelling dep::clang)
