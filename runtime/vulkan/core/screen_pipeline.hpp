// Pipelines that run a fragment shader over a rectangle, in a draw of three vertices.
#pragma once

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {

struct ScreenPipeline {
  const char* purpose;
  std::span<const uint32_t> fragmentShader;
  VkPipelineLayout layout;
  VkRenderPass renderPass;
  uint32_t subpass = 0;
  VkFormat format = VK_FORMAT_UNDEFINED;  ///< for dynamic rendering, where there is no render pass
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  /// The aspect that the pipeline writes. For a stencil, it sets the bits of the dynamic write mask.
  VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
  uint32_t constant = 0;  ///< the fragment shader's specialization constant 0
};

Status createScreenPipeline(const Gpu& gpu, Owned<VkPipeline>& out, const ScreenPipeline& wanted);
/// Sets the viewport and the scissor.
void coverWith(const Gpu& gpu, VkCommandBuffer commands, VkRect2D area);

}  // namespace renderscale::vulkan
