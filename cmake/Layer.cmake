# The manifest by which Vulkan's loader finds the layer. A 32-bit layer has names of its own, to sit beside the other.
math(EXPR layer_bits "${CMAKE_SIZEOF_VOID_P} * 8")
set(layer_suffix "")
if(layer_bits EQUAL 32)
  set(layer_suffix _32)
endif()
set(RENDERSCALE_MANIFEST vulkan/implicit_layer.d/VkLayer_renderscale${layer_suffix}.json)

# The loader refuses a device with an extension that the layer hides, unless the manifest has it. Version 0 marks these.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/layer/extensions.txt)
function(renderscale_list_hidden_extensions out)
  file(READ ${PROJECT_SOURCE_DIR}/layer/extensions.txt text)
  string(REGEX REPLACE ".*\\[hidden\\]" "" text "${text}")
  string(REGEX MATCHALL "VK_[A-Za-z0-9_]+" names "${text}")
  list(TRANSFORM names REPLACE ".+" [[{"name": "\0", "spec_version": "0"}]])
  list(JOIN names ",\n      " names)
  set(${out} "${names}" PARENT_SCOPE)
endfunction()

# renderscale_write_manifest(<file> <folder>): for a layer in that folder, which is relative to the manifest's.
function(renderscale_write_manifest file layer_folder)
  renderscale_list_hidden_extensions(layer_extensions)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/manifest.json.in ${file} @ONLY)
endfunction()

renderscale_write_manifest(${PROJECT_BINARY_DIR}/share/${RENDERSCALE_MANIFEST} ../../../lib)
