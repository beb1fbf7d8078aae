# A script: writes HEADER, which defines MACRO as a hash of the files in SOURCES.
foreach(source IN LISTS SOURCES)
  file(SHA1 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 fingerprint "${hashes}")
file(WRITE ${HEADER} "#define ${MACRO} \"${fingerprint}\"\n")
