byway_module(campaign FOLDERS bridge EXCEPT bridge/bridge.c
             USES byway_crashes byway_search byway_labels byway_report dep::zip)

add_executable(byway-keeper keeper/main.c)
target_link_libraries(byway-keeper PRIVATE byway_base)
set_target_properties(byway-keeper PROPERTIES OUTPUT_NAME keeper
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/byway)

add_library(byway-bridge MODULE bridge/bridge.c bridge/mutate.c)
set_target_properties(byway-bridge PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/byway)
install(TARGETS byway-keeper byway-bridge RUNTIME DESTINATION lib/byway LIBRARY DESTINATION lib/byway)
