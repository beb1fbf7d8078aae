# Finds the LLVM that byway is built on and drives, and builds byway with its clang by default.
# `make test-systems` tests both ends of the range, and 19, which scripts/packages installs.
set(LLVM_OLDEST 17)
set(LLVM_NEWEST 22)
set(names llvm-config-19)
foreach(major RANGE ${LLVM_NEWEST} ${LLVM_OLDEST} -1)
  list(APPEND names llvm-config-${major})
endforeach()
find_program(LLVM_CONFIG NAMES ${names} llvm-config REQUIRED)
foreach(part bindir includedir libdir version)
  string(TOUPPER ${part} name)
  execute_process(COMMAND ${LLVM_CONFIG} --${part} OUTPUT_VARIABLE LLVM_${name}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(REGEX MATCH "^[0-9]+" LLVM_MAJOR ${LLVM_VERSION})
if(LLVM_MAJOR LESS LLVM_OLDEST)
  message(FATAL_ERROR "byway needs LLVM ${LLVM_OLDEST} to ${LLVM_NEWEST}, and ${LLVM_CONFIG} is "
                      "${LLVM_VERSION}. Install llvm-19-dev, or pass -DLLVM_CONFIG=PATH.")
elseif(LLVM_MAJOR GREATER LLVM_NEWEST)
  message(WARNING "byway is tested with LLVM ${LLVM_OLDEST} to ${LLVM_NEWEST}, and ${LLVM_CONFIG} is "
                  "${LLVM_VERSION}. Run 'make test' before you rely on it.")
endif()
if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER ${LLVM_BINDIR}/clang)
endif()
