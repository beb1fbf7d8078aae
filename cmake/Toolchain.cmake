# Finds the LLVM that byway is built on and drives, and builds byway with its clang by default.
find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config-20 llvm-config-18 llvm-config-17
                               llvm-config REQUIRED)
foreach(part bindir includedir libdir version)
  string(TOUPPER ${part} name)
  execute_process(COMMAND ${LLVM_CONFIG} --${part} OUTPUT_VARIABLE LLVM_${name}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(REGEX MATCH "^[0-9]+" LLVM_MAJOR ${LLVM_VERSION})
if(LLVM_VERSION VERSION_LESS 17)
  message(FATAL_ERROR "byway needs LLVM 17 or later, and ${LLVM_CONFIG} is ${LLVM_VERSION}. "
                      "Install llvm-19-dev, or pass -DLLVM_CONFIG=PATH.")
endif()
if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER ${LLVM_BINDIR}/clang)
endif()
