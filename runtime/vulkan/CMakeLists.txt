# renderscale::vulkan. It needs Vulkan's headers and links no loader.
renderscale_add_library(vulkan
  commands/axis_map.cpp commands/queries.cpp commands/texel_form.cpp
  commands/recorder.cpp commands/regions.cpp commands/resampler.cpp commands/table_binder.cpp
  commands/table_memory.cpp commands/transfers.cpp
  core/context.cpp core/default_allocator.cpp core/formats.cpp core/gpu.cpp core/sample_bridge.cpp
  core/scratch.cpp core/screen_pipeline.cpp
  core/table_layouts.cpp core/temporary_images.cpp
  output/output_filter.cpp
  textures/image_rules.cpp textures/info_chain.cpp
  textures/image_store.cpp textures/texture_transfers.cpp textures/textures.cpp
  functions.cpp
)
target_link_libraries(renderscale_vulkan PUBLIC renderscale::policy)
if(TARGET Vulkan::Headers)
  target_link_libraries(renderscale_vulkan PUBLIC $<BUILD_INTERFACE:Vulkan::Headers>)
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
  present/chain.cpp present/display_watcher.cpp present/gpu_watcher.cpp present/present_wait.cpp
  present/presenter.cpp present/surface.cpp present/swapchain.cpp)
target_link_libraries(renderscale_vulkan PUBLIC renderscale::pacing PRIVATE Threads::Threads)

if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(embed-shaders
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/shaders -P ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake
    VERBATIM)
endif()
