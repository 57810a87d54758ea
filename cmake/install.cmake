# What `cmake --install` and CPack put in place. The Python package is pip's business.

include(CMakePackageConfigHelpers)

install(TARGETS linkloop)
install(DIRECTORY examples proto scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/linkloop
        FILES_MATCHING REGEX "\\.(proto|txtpb)$" REGEX "/examples/.*")
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)

set(libraries core proto sim program)
foreach(name IN LISTS libraries)
  set_target_properties(linkloop_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS linkloop_${name} EXPORT linkloop-targets
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/linkloop)
endforeach()
install(DIRECTORY core sim ${PROJECT_BINARY_DIR}/generated/proto
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/linkloop FILES_MATCHING PATTERN "*.h" PATTERN page EXCLUDE)
install(FILES tools/cli/console.h tools/cli/program.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/linkloop/tools/cli)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/linkloop)
write_basic_package_version_file(linkloop-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT linkloop-targets NAMESPACE linkloop:: DESTINATION ${package})
install(FILES cmake/dependencies.cmake cmake/linkloop-config.cmake
              ${PROJECT_BINARY_DIR}/linkloop-config-version.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The linkloop project")
set(CPACK_PACKAGE_DESCRIPTION
    "Replays a log of interactions, puts accepted recommendations back into the
graph, and tracks inequality, clustering, modularity and distances.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The serial build would satisfy the linker, but is not safe with threads.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0-pthread)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS slurm-client)
include(CPack)

# If `sudo cmake --install` made this file, it would be root's, and CPack could not write it.
if(NOT EXISTS ${PROJECT_BINARY_DIR}/install_manifest.txt)
  file(TOUCH ${PROJECT_BINARY_DIR}/install_manifest.txt)
endif()
