# What find_package(renderscale [COMPONENTS <name>...]) reads. A component is the target renderscale::<name>.
cmake_policy(VERSION 3.21)
include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/renderscale-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/PatchShaders.cmake")

foreach(renderscale_component IN LISTS renderscale_FIND_COMPONENTS)
  if(TARGET renderscale::${renderscale_component})
    set(renderscale_${renderscale_component}_FOUND TRUE)
  elseif(renderscale_FIND_REQUIRED_${renderscale_component})
    set(renderscale_FOUND FALSE)
    set(renderscale_NOT_FOUND_MESSAGE "This build has no renderscale::${renderscale_component}")
  endif()
endforeach()

# Only a host that asks for the static translator needs the packages under it.
if(renderscale_translate_FOUND)
  get_target_property(renderscale_translate_type renderscale::translate TYPE)
  if(renderscale_translate_type STREQUAL "STATIC_LIBRARY")
    include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
    renderscale_require_translators()
  endif()
endif()
