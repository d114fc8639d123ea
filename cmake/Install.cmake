# The install rules. No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_property(libraries GLOBAL PROPERTY RENDERSCALE_LIBRARIES)
set(generated ${PROJECT_BINARY_DIR}/installed)

function(renderscale_find_libraries_from target folder)
  if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE to_libraries)
    set_target_properties(${target} PROPERTIES
      INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_libraries}")
  endif()
endfunction()

function(renderscale_install target folder)
  install(TARGETS ${target} EXPORT renderscale-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  renderscale_find_libraries_from(${target} "${folder}")
endfunction()

foreach(library IN LISTS libraries)
  renderscale_install(${library} "${CMAKE_INSTALL_FULL_LIBDIR}")
endforeach()
if(TARGET renderscale_cli)
  renderscale_install(renderscale_cli "${CMAKE_INSTALL_FULL_BINDIR}")
endif()
if(TARGET renderscale_layer)
  # Its own component, so that a 32-bit build can install just this.
  install(TARGETS renderscale_layer LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT layer)
  renderscale_find_libraries_from(renderscale_layer "${CMAKE_INSTALL_FULL_LIBDIR}")
  set(manifests vulkan/implicit_layer.d)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_DATADIR}/${manifests}"
    OUTPUT_VARIABLE to_layer)
  renderscale_write_manifest(${generated}/${RENDERSCALE_MANIFEST} ${to_layer})
  install(FILES ${generated}/${RENDERSCALE_MANIFEST} DESTINATION ${CMAKE_INSTALL_DATADIR}/${manifests} COMPONENT layer)
endif()
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)

# For find_package.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/renderscale)
write_basic_package_version_file(${generated}/renderscale-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT renderscale-targets NAMESPACE renderscale:: DESTINATION ${package_folder})
install(FILES cmake/renderscale-config.cmake ${generated}/renderscale-config-version.cmake
  cmake/Dependencies.cmake cmake/PatchShaders.cmake DESTINATION ${package_folder})

# For pkg-config: the libraries that need no other package, each before those that it uses.
list(REMOVE_ITEM libraries renderscale_translate)
list(REVERSE libraries)
list(JOIN libraries " -l" link_flags)
if(NOT BUILD_SHARED_LIBS)
  # Hosts in other languages don't link C++'s library by themselves.
  set(runtime_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  list(TRANSFORM runtime_libraries PREPEND " -l")
  string(APPEND link_flags ${runtime_libraries} " -pthread")
endif()
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}"
  OUTPUT_VARIABLE to_headers)
configure_file(cmake/renderscale.pc.in ${generated}/renderscale.pc @ONLY)
install(FILES ${generated}/renderscale.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
