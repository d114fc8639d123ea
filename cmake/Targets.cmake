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
  set_property(GLOBAL APPEND PROPERTY RENDERSCALE_LIBRARIES ${target})
  renderscale_configure(${target})
  renderscale_export_public_names(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT RENDERSCALE_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON) # a host builds only what it links
  endif()
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Or position-independent code keeps GCC from inlining.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  if(NOT MSVC)
    # The others throw and catch nothing, but std::bad_alloc must release their locks and memory on its way through.
    target_compile_options(${target} PRIVATE $<IF:$<BOOL:${arg_EXCEPTIONS}>,-fexceptions,-fno-rtti>)
  endif()
endfunction()

# renderscale_export_public_names(<target>): as a shared library, it exports only what is marked RENDERSCALE_API.
function(renderscale_export_public_names target)
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    DEFINE_SYMBOL RENDERSCALE_BUILDING_SHARED
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(UNIX AND NOT APPLE)
    set(map ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(${target} PRIVATE "LINKER:--version-script=${map}" LINKER:--exclude-libs=ALL)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${map})
  endif()
endfunction()
