# renderscale::vulkan. It needs Vulkan's headers and links no loader.
renderscale_add_library(vulkan
  functions.cpp
)
if(TARGET Vulkan::Headers)
  target_link_libraries(renderscale_vulkan PUBLIC Vulkan::Headers)
else()
  target_include_directories(renderscale_vulkan SYSTEM PUBLIC $<BUILD_INTERFACE:${RENDERSCALE_VULKAN_INCLUDE_DIR}>)
endif()
target_compile_definitions(renderscale_vulkan PRIVATE VK_NO_PROTOTYPES)
if(NOT MSVC)
  # Vulkan's structures are written with designated initializers, which zero the rest.
  target_compile_options(renderscale_vulkan PRIVATE -Wno-missing-field-initializers)
endif()

find_package(Threads REQUIRED)
target_sources(renderscale_vulkan PRIVATE
  present/chain.cpp present/display_watcher.cpp present/gpu_watcher.cpp present/presenter.cpp present/surface.cpp
  present/swapchain.cpp)
target_link_libraries(renderscale_vulkan PUBLIC renderscale::pacing PRIVATE Threads::Threads)
