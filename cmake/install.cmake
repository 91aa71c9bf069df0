# What `cmake --install` writes: the library, its headers and the files for `find_package`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tensorlane)
set(version_file ${PROJECT_BINARY_DIR}/tensorlane-config-version.cmake)

install(TARGETS tensorlane EXPORT tensorlane INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tensorlane NAMESPACE tensorlane:: FILE tensorlane-config.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion)
install(FILES ${version_file} DESTINATION ${package_folder})

set(staged_headers ${PROJECT_BINARY_DIR}/staged/tensorlane)
install(CODE "set(sources \"${PROJECT_SOURCE_DIR}/src\")\nset(staged \"${staged_headers}\")")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/stage_headers.cmake)
install(DIRECTORY ${staged_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
