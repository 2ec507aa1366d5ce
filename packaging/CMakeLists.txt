# Install rules and the Debian package.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS understudy-cli)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${data}/doc/understudy RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${data}/doc/understudy OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${data}/doc/understudy)

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Understudy)
write_basic_package_version_file(UnderstudyConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS understudy_shared EXPORT UnderstudyTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS understudy-reader DESTINATION $<IF:$<BOOL:${WIN32}>,${CMAKE_INSTALL_BINDIR},${CMAKE_INSTALL_LIBDIR}>)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
install(EXPORT UnderstudyTargets NAMESPACE Understudy:: DESTINATION ${package})
install(FILES UnderstudyConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/UnderstudyConfigVersion.cmake DESTINATION ${package})

if(TARGET understudy)
  install(TARGETS understudy)
  install(FILES ${PROJECT_SOURCE_DIR}/resources/understudy.desktop DESTINATION ${data}/applications)
  install(FILES ${PROJECT_SOURCE_DIR}/resources/understudy-mime.xml DESTINATION ${data}/mime/packages
          RENAME understudy.xml)
  install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/understudy.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
endif()

if(UNIX)
  # The program prints these from its own options, so they cannot fall behind.
  install(CODE "
    set(cli \"$<TARGET_FILE:understudy-cli>\")
    set(work \"${CMAKE_CURRENT_BINARY_DIR}\")
    set(data \"${data}\")
    set(windowPage \"$<$<TARGET_EXISTS:understudy>:${CMAKE_CURRENT_SOURCE_DIR}/understudy.1>\")")
  install(SCRIPT install_manuals.cmake)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME understudy)
set(CPACK_PACKAGE_CONTACT "The Understudy authors <understudy@example.org>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "motion capture viewer and retargeter")
set(CPACK_PACKAGE_DESCRIPTION
    "Understudy plays BVH motion capture, edits it, and retargets it onto other\nskeletons and skinned characters, in a window or on the command line.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TARGET understudy)
  # Loaded at run time, so dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libgl1-mesa-dri")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, assimp-testmodels")
endif()
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
