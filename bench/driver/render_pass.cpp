#include "bench/driver/render_pass.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace renderscale::bench {
namespace {

VkFormat formatOf(verify::Scalar scalar) {
  constexpr std::array kFormats{VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R32G32B32A32_UINT};
  return kFormats.at(static_cast<size_t>(scalar));
}

VkPipelineColorBlendAttachmentState blendState(bool dualSource) {
  return {.blendEnable = dualSource,
          .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = dualSource ? VK_BLEND_FACTOR_SRC1_COLOR : VK_BLEND_FACTOR_ZERO,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = dualSource ? VK_BLEND_FACTOR_SRC1_ALPHA : VK_BLEND_FACTOR_ZERO,
          .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                            VK_COLOR_COMPONENT_A_BIT};
}

}  // namespace

RenderPass makeRenderPass(const test::Device& device, const verify::Interface& interface) {
  RenderPass pass;
  if (interface.multisampled) pass.samples = VK_SAMPLE_COUNT_4_BIT;

  std::vector<VkAttachmentDescription> attachments;
  const auto attach = [&](std::vector<VkAttachmentReference>& references, uint32_t index, VkFormat format) {
    if (index >= device.properties().limits.maxColorAttachments) throw std::runtime_error("too many attachments");
    if (index >= references.size()) references.resize(index + 1, {VK_ATTACHMENT_UNUSED});
    if (references[index].attachment != VK_ATTACHMENT_UNUSED) return;
    references[index] = {static_cast<uint32_t>(attachments.size()), VK_IMAGE_LAYOUT_GENERAL};
    attachments.push_back({.format = format,
                           .samples = pass.samples,
                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
  };
  std::vector<VkAttachmentReference> colors;
  std::vector<VkAttachmentReference> inputs;
  std::vector<VkAttachmentReference> depth;
  for (const auto& output : interface.outputs) attach(colors, output.location, formatOf(output.scalar));
  for (const auto& [place, input] : interface.descriptors) {
    for (uint32_t i = 0; input.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT && i < input.count; ++i)
      attach(inputs, input.image.attachment + i, formatOf(input.image.scalar));
  }
  if (interface.writesDepthOrStencil) attach(depth, 0, VK_FORMAT_D32_SFLOAT_S8_UINT);

  const VkSubpassDescription subpass{.inputAttachmentCount = static_cast<uint32_t>(inputs.size()),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = static_cast<uint32_t>(colors.size()),
                                     .pColorAttachments = colors.data(),
                                     .pDepthStencilAttachment = depth.empty() ? nullptr : depth.data()};
  pass.handle = device.create(vkCreateRenderPass, vkDestroyRenderPass,
                              {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                               .attachmentCount = static_cast<uint32_t>(attachments.size()),
                               .pAttachments = attachments.data(),
                               .subpassCount = 1,
                               .pSubpasses = &subpass});
  pass.blends.assign(colors.size(),
                     blendState(std::ranges::any_of(interface.outputs, &verify::Varying::isSecondSource)));
  return pass;
}

}  // namespace renderscale::bench
