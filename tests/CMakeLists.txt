# Adding a test means adding a file: unit/FOLDER_TOPIC.c tests src/FOLDER with cmocka, and
# e2e/TOPIC.sh drives the built commands.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  string(REGEX MATCH "^[a-z]+" module ${name})
  add_executable(test_${name} ${source})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test_${name} PRIVATE byway_${module} dep::cmocka)
  add_test(NAME unit/${name} COMMAND test_${name})
endforeach()
target_compile_definitions(test_run_snapshots PRIVATE TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

file(GLOB e2e_tests CONFIGURE_DEPENDS e2e/*.sh)
foreach(script IN LISTS e2e_tests)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME e2e/${name} COMMAND bash ${script})
  set_tests_properties(e2e/${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT BYWAY_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

# Lets the scripts try src/program apart from any instrumentation.
add_executable(derive tools/derive.c)
set_target_properties(derive PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(derive PRIVATE byway_program)

# scripts/fuzz-readers links and runs these. Here they are only kept from falling behind.
file(GLOB harnesses CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz_harnesses OBJECT ${harnesses})
target_link_libraries(fuzz_harnesses PRIVATE byway_search)

# For bench/model. It finds the runtime from its own path, as byway does.
add_executable(dependence ../bench/dependence.c)
target_link_libraries(dependence PRIVATE byway_model byway_run)

# For the benchmark's judges.
add_executable(bench-confine ../bench/confine.c)
target_link_libraries(bench-confine PRIVATE byway_base)
