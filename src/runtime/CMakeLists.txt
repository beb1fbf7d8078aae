# The runtime is linked into users' programs: it needs only libc, and is never sanitised.
function(byway_runtime name)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(byway-${name} STATIC ${sources})
  target_compile_options(byway-${name} PRIVATE -fno-pie -ftls-model=local-exec -g0
                         -include ${CMAKE_CURRENT_SOURCE_DIR}/guest/own.h)
  set_target_properties(byway-${name} PROPERTIES
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/byway)
  install(TARGETS byway-${name} ARCHIVE DESTINATION lib/byway)
endfunction()

byway_runtime(probe guest probe)
byway_runtime(trace guest trace models)
byway_runtime(checker guest check checker)
byway_runtime(checking-trace guest trace models check)
target_compile_definitions(byway-trace PRIVATE RUNTIME_TRACES=1 RUNTIME_CHECKS=0)
target_compile_definitions(byway-checker PRIVATE RUNTIME_TRACES=0 RUNTIME_CHECKS=1)
target_compile_definitions(byway-checking-trace PRIVATE RUNTIME_TRACES=1 RUNTIME_CHECKS=1)
byway_runtime(recorder guest recorder)
byway_runtime(replay guest replay)
# See replay/observer.c. Without padding, a sanitizer sees a read past the input's end.
target_compile_definitions(byway-replay PRIVATE main=__byway_serve __byway_main=__real_main
                           INPUT_PADDING=0)
