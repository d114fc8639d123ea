# renderscale_patch_shaders(<target>
#     SOURCES <shader>...
#     [EXTENSION <extension>]           picks the output's language; spv by default
#     [OUTPUT_DIRECTORY <folder>]       <current binary folder>/<target>.out by default
#     [INCLUDE_DIRECTORIES <folder>...]
#     [DEFINITIONS <name>[=<value>]...]
#     [OPTIONS <flag>...])              further flags for `renderscale patch`
#
# Adds a target that patches each shader to <folder>/<shader>.<extension>, with its report beside it as
# <shader>.<extension>.json. A shader is patched again when it, a file that it includes, or the tool changes.
# The tool is RENDERSCALE_EXECUTABLE if that is set, as a cross-compiling build must, or else renderscale::cli.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(renderscale_patch_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXTENSION;OUTPUT_DIRECTORY"
    "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "Usage: renderscale_patch_shaders(<target> SOURCES <shader>... [...])")
  endif()
  if(RENDERSCALE_EXECUTABLE)
    set(tool "${RENDERSCALE_EXECUTABLE}")
  elseif(TARGET renderscale::cli)
    set(tool $<TARGET_FILE:renderscale::cli>)
  else()
    message(FATAL_ERROR "renderscale_patch_shaders needs RENDERSCALE_BUILD_TOOLS=ON or RENDERSCALE_EXECUTABLE")
  endif()
  if(NOT arg_EXTENSION)
    set(arg_EXTENSION spv)
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${target}.out")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(flags ${arg_OPTIONS})
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND flags -I "${folder}")
  endforeach()
  foreach(definition IN LISTS arg_DEFINITIONS)
    list(APPEND flags -D "${definition}")
  endforeach()

  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    string(REPLACE "../" "__/" name "${name}") # a shader from above stays inside the output folder
    set(output "${arg_OUTPUT_DIRECTORY}/${name}.${arg_EXTENSION}")
    add_custom_command(OUTPUT "${output}" "${output}.json"
      COMMAND "${tool}" patch "${source}" -o "${output}" --report "${output}.json" -MD ${flags}
      DEPENDS "${source}" "${tool}"
      DEPFILE "${output}.d"
      COMMENT "Patching ${name}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()

cmake_policy(POP)
