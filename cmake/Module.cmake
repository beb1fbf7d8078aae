# byway_module(NAME [USES target...] [FOLDERS subfolder...] [EXCEPT file...]): the C files of the
# current folder, and of those subfolders, become the library byway_NAME.
function(byway_module name)
  cmake_parse_arguments(ARG "" "" "USES;FOLDERS;EXCEPT" ${ARGN})
  list(TRANSFORM ARG_FOLDERS APPEND /*.c)
  file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.c ${ARG_FOLDERS})
  list(REMOVE_ITEM sources ${ARG_EXCEPT} "")
  add_library(byway_${name} STATIC ${sources})
  target_link_libraries(byway_${name} PUBLIC ${ARG_USES})
  if(BYWAY_SANITIZE)
    target_compile_options(byway_${name} PUBLIC -fsanitize=${BYWAY_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(byway_${name} PUBLIC -fsanitize=${BYWAY_SANITIZE})
  endif()
endfunction()
