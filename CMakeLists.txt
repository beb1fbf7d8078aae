cmake_minimum_required(VERSION 3.20)
include(cmake/Toolchain.cmake)
project(byway VERSION 0.1.0 LANGUAGES C)

option(BYWAY_WERROR "Treat warnings as errors" OFF)
set(BYWAY_SANITIZE "" CACHE STRING "Sanitizers for the tools, such as address,undefined or thread")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Default) # optimised, with assertions left on
endif()
set(CMAKE_C_FLAGS_DEFAULT "-O2 -g")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes $<$<BOOL:${BYWAY_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE BYWAY_VERSION="${PROJECT_VERSION}")
include_directories(src)

include(cmake/Dependencies.cmake)
include(cmake/Module.cmake)

# Each folder under src/ declares itself, and the folders it may use, in its own CMakeLists.txt.
file(GLOB module_lists CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(list IN LISTS module_lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)

enable_testing()
add_subdirectory(tests)
