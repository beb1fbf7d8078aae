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
byway_fingerprint(LABELS_FINGERPRINT labels expr solver abi)
byway_fingerprint(VARIANT_FINGERPRINT instrument abi)
byway_fingerprint(ANALYSIS_FINGERPRINT model expr solver coverage abi)
target_include_directories(byway_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
