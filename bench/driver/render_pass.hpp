// Attachments made up for a fragment shader, so that the driver can drop none of its outputs.
#pragma once

#include "support/device.hpp"
#include "tools/verify/interface.hpp"

namespace renderscale::bench {

struct RenderPass {
  test::Owned<VkRenderPass> handle;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  std::vector<VkPipelineColorBlendAttachmentState> blends;
};

/// A render pass and not dynamic rendering, which has no input attachments.
RenderPass makeRenderPass(const test::Device& device, const verify::Interface& interface);

}  // namespace renderscale::bench
