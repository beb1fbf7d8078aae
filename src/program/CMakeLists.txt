byway_module(program USES byway_labels byway_record byway_sites)

# byway_fingerprint(MACRO FOLDER...): a header that defines MACRO as a hash of the folders' sources.
# Cache keys hold it, so what another version of that code made is never reused.
function(byway_fingerprint macro)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${macro}.h)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.[ch]")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_custom_command(OUTPUT ${header} DEPENDS ${sources} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DMACRO=${macro} -DHEADER=${header} "-DSOURCES=${sources}"
            -P ${PROJECT_SOURCE_DIR}/cmake/Fingerprint.cmake)
  target_sources(byway_program PRIVATE ${header})
endfunction()

byway_fingerprint(BITCODE_FINGERPRINT sites program abi)
byway_fingerprint(LABELS_FINGERPRINT labels spelling expr solver abi)
byway_fingerprint(VARIANT_FINGERPRINT instrument abi)
byway_fingerprint(ANALYSIS_FINGERPRINT model expr solver coverage rarity corpus abi)
target_include_directories(byway_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Linked into users' programs, as the runtime is. The sanitizers walk the stack by frame pointers.
add_library(byway-shims STATIC shims/end_of_input.c shims/name.c shims/temporary.c)
target_compile_options(byway-shims PRIVATE -fno-pie -fno-omit-frame-pointer -g0)
set_target_properties(byway-shims PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/byway)
add_dependencies(byway_program byway-shims)
install(TARGETS byway-shims ARCHIVE DESTINATION lib/byway)
