# A script: writes OUTPUT, a C file that defines the string NAME as the files in SOURCES, joined.
foreach(source IN LISTS SOURCES)
  file(READ ${source} content HEX)
  string(APPEND digits ${content})
endforeach()
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${digits}")
file(WRITE ${OUTPUT} "const char ${NAME}[] = {${bytes}0};\n")
