# What `cpack` makes: a tarball and a Debian package of the install rules, and a source archive.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_VENDOR "The renderscale authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION "A shader patcher, a runtime for scaled render targets and a frame pacer:
the libraries, their headers, the command-line tool and the Vulkan layer.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "glslang-dev, libspirv-cross-c-shared-dev, libvulkan-dev, spirv-tools")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME renderscale-${PROJECT_VERSION}-source)
set(CPACK_SOURCE_INSTALLED_DIRECTORIES "") # or it would take every file that lies in the checkout

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/FillPackage.cmake)
set(CPACK_RENDERSCALE_SOURCE_DIR ${PROJECT_SOURCE_DIR})
set(CPACK_RENDERSCALE_CARRIED_HEADERS ${RENDERSCALE_CARRIED_HEADERS})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_RENDERSCALE_DOCDIR ${CMAKE_INSTALL_DOCDIR})
set(CPACK_RENDERSCALE_BUILT_FROM
  ${glslang_DIR} ${SPIRV-Tools-opt_DIR} ${spirv_cross_core_DIR} ${CLI11_DIR} ${nlohmann_json_DIR})
if(TARGET renderscale_patch)
  set(CPACK_RENDERSCALE_SPIRV_INCLUDE_DIR ${RENDERSCALE_SPIRV_INCLUDE_DIR})
  set(CPACK_RENDERSCALE_LLVM_INCLUDE_DIR ${RENDERSCALE_LLVM_INCLUDE_DIR})
  set(CPACK_RENDERSCALE_PATCHER_BUILT_FROM
    ${RENDERSCALE_SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.hpp11 ${RENDERSCALE_LLVM_INCLUDE_DIR}/llvm/ADT/ArrayRef.h)
endif()
if(TARGET renderscale_vulkan)
  list(APPEND CPACK_RENDERSCALE_BUILT_FROM ${RENDERSCALE_VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h)
endif()
if(TARGET renderscale_rules)
  list(APPEND CPACK_RENDERSCALE_BUILT_FROM ${RENDERSCALE_TOML_INCLUDE_DIR}/toml++/toml.h)
endif()
if(TARGET renderscale_verify)
  list(APPEND CPACK_RENDERSCALE_BUILT_FROM ${RENDERSCALE_STB_INCLUDE_DIR}/stb_image.h)
endif()
include(CPack)
