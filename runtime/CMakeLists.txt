add_subdirectory(pacing)
add_subdirectory(policy)

find_path(RENDERSCALE_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include
  DOC "The include folder of Vulkan-Headers")
if(TARGET Vulkan::Headers OR RENDERSCALE_VULKAN_INCLUDE_DIR)
  add_subdirectory(vulkan)
else()
  message(STATUS "Leaving out renderscale::vulkan: install libvulkan-dev, or set RENDERSCALE_VULKAN_INCLUDE_DIR")
endif()

find_path(RENDERSCALE_TOML_INCLUDE_DIR toml++/toml.h DOC "The include folder of toml++")
if(RENDERSCALE_BUILD_RULES AND RENDERSCALE_TOML_INCLUDE_DIR)
  add_subdirectory(rules)
elseif(RENDERSCALE_BUILD_RULES)
  message(STATUS "Leaving out renderscale::rules: install libtomlplusplus-dev, or set RENDERSCALE_TOML_INCLUDE_DIR")
endif()
