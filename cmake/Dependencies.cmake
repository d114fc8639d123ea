# Finding what we build on. A target that the host has already defined comes first, so that it has one copy of each.

# renderscale_require(<target> <Debian package> <CMake package> [<version>])
function(renderscale_require target debian_package package)
  if(NOT TARGET ${target})
    find_package(${package} ${ARGN} QUIET)
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "renderscale needs ${package}: install ${debian_package}, or set CMAKE_PREFIX_PATH")
  endif()
endfunction()

# What renderscale::translate links. In this order: the packages use each other without looking for each other.
function(renderscale_require_translators)
  find_package(Threads REQUIRED)
  renderscale_require(SPIRV-Tools-opt spirv-tools SPIRV-Tools-opt)
  renderscale_require(glslang::glslang glslang-dev glslang)
  foreach(part core glsl hlsl msl)
    renderscale_require(spirv-cross-${part} libspirv-cross-c-shared-dev spirv_cross_${part})
  endforeach()
endfunction()

# renderscale_require_headers(<target> <variable> <header> <Debian package> [<find_path argument>...]): lets the target
# include the header, from the folder that the cache variable names or else from where it is found.
function(renderscale_require_headers target variable header debian_package)
  find_path(${variable} ${header} ${ARGN} DOC "The folder that holds ${header}")
  if(NOT EXISTS "${${variable}}/${header}")
    message(FATAL_ERROR "renderscale needs ${header}: install ${debian_package}, or set ${variable}")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE ${${variable}})
endfunction()
