set(programs auricle)
if(TARGET auricle_vtk)
  list(APPEND programs auricle_vtk)
endif()

# A wheel holds the programs beside the module, and a script that starts the command.
if(SKBUILD)
  install(TARGETS _native ${programs} DESTINATION auricle)
  install(PROGRAMS python/start.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME auricle)
  return()
endif()

include(CMakePackageConfigHelpers)
install(TARGETS ${programs} DESTINATION ${CMAKE_INSTALL_BINDIR})

get_property(modules GLOBAL PROPERTY AURICLE_MODULES)
list(REMOVE_ITEM modules cli)
foreach(module ${modules})
  install(TARGETS auricle_${module} EXPORT auricle)
  install(DIRECTORY src/${module} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/auricle
    FILES_MATCHING PATTERN *.hpp)
endforeach()

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/auricle)
write_basic_package_version_file(auricle-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT auricle NAMESPACE auricle:: FILE targets.cmake DESTINATION ${config})
install(FILES cmake/auricle-config.cmake cmake/dependencies.cmake
  ${PROJECT_BINARY_DIR}/auricle-config-version.cmake DESTINATION ${config})
