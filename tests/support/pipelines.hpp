// Pipelines from shaders, for dynamic rendering.
#pragma once

#include <span>

#include "support/device.hpp"
#include "support/spirv.hpp"

namespace renderscale::test {

/// The viewport, the scissor and the line width are dynamic. Every fragment passes the depth test.
struct DrawState {
  VkFormat color = VK_FORMAT_R8G8B8A8_UNORM;
  VkFormat depth = VK_FORMAT_UNDEFINED;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  bool adds = false;  ///< to the colour that is there
  bool writesDepth = true;
  float slopeBias = 0;
};

/// A compute shader ignores the state.
Owned<VkPipeline> createPipeline(const Device& device, std::span<const Shader> shaders, VkPipelineLayout layout,
                                 const DrawState& state = {});

/// Sets the dynamic state for drawing over this area.
void coverWith(VkCommandBuffer commands, VkRect2D area);

}  // namespace renderscale::test
