# What `make install` and `make package` hold. byway finds lib/byway from its own path, so the
# installed tree may be moved. The runtime's folder installs its own archives.
set_target_properties(byway byway-cc byway-c++ PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS byway byway-cc byway-c++ RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share)
install(FILES README.md DESTINATION share/doc/byway OPTIONAL)
install(FILES LICENSE DESTINATION share/doc/byway RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/byway USE_SOURCE_PERMISSIONS OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/DebianLayout.cmake)
set(CPACK_PACKAGE_CONTACT "The byway maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "seeds, rare-path coverage and labels for fuzzing C programs")
set(CPACK_PACKAGE_DESCRIPTION "byway ranks a program's paths by rarity, solves for inputs that take
them, measures how much rare code a corpus covers, and turns finer test
objectives into branches that AFL++ and libFuzzer see.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_MAJOR}, lld-${LLVM_MAJOR}, llvm-${LLVM_MAJOR}, \
libclang-rt-${LLVM_MAJOR}-dev, libc6-dev, binutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "afl++, graphviz, libc++-${LLVM_MAJOR}-dev")
include(CPack)
