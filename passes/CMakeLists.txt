# renderscale::patch: the passes and the IR under them. It needs two sets of headers and links nothing.
find_path(RENDERSCALE_SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp11 DOC "The include folder of SPIRV-Headers")
file(GLOB llvm_prefixes /usr/lib/llvm-*/include)
find_path(RENDERSCALE_LLVM_INCLUDE_DIR llvm/ADT/ArrayRef.h PATHS ${llvm_prefixes} DOC "The include folder of LLVM")
if(NOT RENDERSCALE_SPIRV_INCLUDE_DIR)
  message(FATAL_ERROR "renderscale needs SPIRV-Headers: install spirv-headers, or set RENDERSCALE_SPIRV_INCLUDE_DIR")
endif()
if(NOT RENDERSCALE_LLVM_INCLUDE_DIR)
  message(FATAL_ERROR "renderscale needs LLVM's headers: install llvm-14-dev, or set RENDERSCALE_LLVM_INCLUDE_DIR")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ir/*.[ch]pp ${PROJECT_SOURCE_DIR}/passes/*.[ch]pp)
set(identity ${CMAKE_CURRENT_BINARY_DIR}/generated/patcher_identity.hpp)
add_custom_command(OUTPUT ${identity}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" -DVERSION=${PROJECT_VERSION} -DOUTPUT=${identity}
          -P ${PROJECT_SOURCE_DIR}/cmake/WritePatcherIdentity.cmake
  DEPENDS ${sources}
  COMMENT "Hashing the patcher's sources"
  VERBATIM)

renderscale_add_library(patch ${sources} ${identity})
target_include_directories(renderscale_patch SYSTEM PRIVATE
  ${RENDERSCALE_SPIRV_INCLUDE_DIR} ${RENDERSCALE_LLVM_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(renderscale_patch PRIVATE LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1)
