# The Vulkan layer. docs/layer-internals.md says how it works.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_file(RENDERSCALE_VULKAN_REGISTRY vk.xml
  HINTS ${RENDERSCALE_VULKAN_INCLUDE_DIR}/../share/vulkan/registry ${RENDERSCALE_VULKAN_INCLUDE_DIR}/../registry
  NO_CMAKE_FIND_ROOT_PATH DOC "The vk.xml that Vulkan's headers were made from")
if(NOT RENDERSCALE_VULKAN_REGISTRY)
  message(FATAL_ERROR "renderscale's layer needs vk.xml: install libvulkan-dev, or set RENDERSCALE_VULKAN_REGISTRY")
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/vulkan_registry.hpp ${generated}/vulkan_registry.cpp
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${RENDERSCALE_VULKAN_REGISTRY}
          ${CMAKE_CURRENT_SOURCE_DIR}/extensions.txt ${generated}
  DEPENDS generate.py extensions.txt vulkan/newer.xml ${RENDERSCALE_VULKAN_REGISTRY}
  COMMENT "Reading Vulkan's registry"
  VERBATIM)

add_library(renderscale_layer MODULE
  ${generated}/vulkan_registry.hpp ${generated}/vulkan_registry.cpp
  objects/command_buffers.cpp objects/descriptor_sets.cpp objects/images.cpp objects/layouts.cpp objects/pipelines.cpp
  objects/render_passes.cpp
  replay/attachments.cpp replay/binder.cpp replay/converter.cpp replay/fit.cpp replay/plan.cpp replay/replayer.cpp
  replay/scaler.cpp replay/submissions.cpp replay/tables.cpp replay/transfers.cpp replay/windows.cpp
  pacing/frame_starts.cpp pacing/latency_extensions.cpp pacing/offers.cpp pacing/paced_device.cpp
  entry/device.cpp entry/entry_points.cpp entry/folded_queues.cpp entry/folding.cpp entry/instance.cpp
  entry/pacing.cpp entry/queue.cpp
)
renderscale_configure(renderscale_layer)
set_source_files_properties(${generated}/vulkan_registry.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # or it is linted
# These write Vulkan's structures, and then walk them as chains.
set_source_files_properties(pacing/offers.cpp pacing/paced_device.cpp PROPERTIES COMPILE_OPTIONS -fno-strict-aliasing)
set_target_properties(renderscale_layer PROPERTIES
  OUTPUT_NAME VkLayer_renderscale LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(renderscale_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(renderscale_layer SYSTEM PRIVATE ${generated})
target_compile_definitions(renderscale_layer PRIVATE VK_NO_PROTOTYPES)
target_compile_options(renderscale_layer PRIVATE -Wno-missing-field-initializers)
target_link_libraries(renderscale_layer PRIVATE renderscale_control)
# The loader closes a layer with its last instance, and the settings outlive that.
target_link_options(renderscale_layer PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-z,nodelete)
if(NOT BUILD_SHARED_LIBS)
  # A game may bring an older libstdc++ of its own.
  target_link_options(renderscale_layer PRIVATE -static-libstdc++ -static-libgcc)
endif()
