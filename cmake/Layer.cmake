# The manifest by which Vulkan's loader finds the layer. A 32-bit layer has names of its own, to sit beside the other.
math(EXPR layer_bits "${CMAKE_SIZEOF_VOID_P} * 8")
set(layer_suffix "")
if(layer_bits EQUAL 32)
  set(layer_suffix _32)
endif()
set(RENDERSCALE_MANIFEST vulkan/implicit_layer.d/VkLayer_renderscale${layer_suffix}.json)

# renderscale_write_manifest(<file> <folder>): for a layer in that folder, which is relative to the manifest's.
function(renderscale_write_manifest file layer_folder)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/manifest.json.in ${file} @ONLY)
endfunction()

renderscale_write_manifest(${PROJECT_BINARY_DIR}/share/${RENDERSCALE_MANIFEST} ../../../lib)
