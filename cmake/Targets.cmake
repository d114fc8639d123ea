# The settings that all of our targets share.

# renderscale_configure(<target>): the language level and our warnings.
function(renderscale_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion -Wshadow -Wold-style-cast $<$<BOOL:${RENDERSCALE_WERROR}>:-Werror>)
  endif()
endfunction()

# renderscale_add_library(<name> [EXCEPTIONS] <source>...): the library renderscale::<name>.
function(renderscale_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCEPTIONS" "" "")
  set(target renderscale_${name})
  add_library(${target} ${arg_UNPARSED_ARGUMENTS})
  add_library(renderscale::${name} ALIAS ${target})
  renderscale_configure(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Or position-independent code keeps GCC from inlining.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  if(NOT arg_EXCEPTIONS AND NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()
