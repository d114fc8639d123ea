# renderscale::patch: the passes and the IR under them. It needs two sets of headers and links nothing.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ir/*.[ch]pp ${PROJECT_SOURCE_DIR}/passes/*.[ch]pp)
set(identity ${CMAKE_CURRENT_BINARY_DIR}/generated/patcher_identity.hpp)
add_custom_command(OUTPUT ${identity}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" -DVERSION=${PROJECT_VERSION} -DOUTPUT=${identity}
          -P ${PROJECT_SOURCE_DIR}/cmake/WritePatcherIdentity.cmake
  DEPENDS ${sources}
  COMMENT "Hashing the patcher's sources"
  VERBATIM)

renderscale_add_library(patch ${sources} ${identity})
target_compile_definitions(renderscale_patch PRIVATE LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1)
target_include_directories(renderscale_patch SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# A source archive uses the headers that it carries, whatever is installed. A host's own copy comes before either.
set(carried "")
if(EXISTS ${RENDERSCALE_CARRIED_HEADERS})
  set(carried HINTS ${RENDERSCALE_CARRIED_HEADERS} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
endif()
if(TARGET SPIRV-Headers::SPIRV-Headers)
  target_link_libraries(renderscale_patch PRIVATE $<BUILD_INTERFACE:SPIRV-Headers::SPIRV-Headers>)
else()
  renderscale_require_headers(renderscale_patch RENDERSCALE_SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp11 spirv-headers
    ${carried})
endif()
file(GLOB debian_llvm_folders /usr/lib/llvm-*/include)
renderscale_require_headers(renderscale_patch RENDERSCALE_LLVM_INCLUDE_DIR llvm/ADT/ArrayRef.h llvm-14-dev
  HINTS ${LLVM_INCLUDE_DIRS} PATHS ${debian_llvm_folders} ${carried})
