# A tool for the build alone: it writes the man pages and shell completion under share/.
byway_module(pages EXCEPT main.c USES byway_cli)
add_executable(byway-pages main.c)
set_target_properties(byway-pages PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(byway-pages PRIVATE byway_pages)

set(share ${PROJECT_BINARY_DIR}/share)
add_custom_command(OUTPUT ${share}/man/man1/byway.1 DEPENDS byway-pages VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E rm -rf ${share}/man
                   COMMAND byway-pages ${share})
add_custom_target(pages ALL DEPENDS ${share}/man/man1/byway.1)
