#include "host/screen.hpp"

namespace renderscale::demo {
namespace {

/// Dear ImGui's backend needs one.
Owned<VkRenderPass> createRenderPass(const Gpu& gpu, VkFormat format, VkImageLayout layout) {
  const VkAttachmentDescription target{
      .format = format, .samples = VK_SAMPLE_COUNT_1_BIT, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .finalLayout = layout};
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
  constexpr VkPipelineStageFlags kStages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  constexpr VkPipelineStageFlags kInside = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
  constexpr VkAccessFlags kAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  const std::array order{VkSubpassDependency{VK_SUBPASS_EXTERNAL, 0, kStages, kInside, kAccess, kAccess},
                         VkSubpassDependency{0, VK_SUBPASS_EXTERNAL, kInside, kStages, kAccess, kAccess}};
  return gpu.create(
      vkCreateRenderPass, vkDestroyRenderPass,
      {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &target, 1, &subpass, order.size(), order.data()});
}

}  // namespace

Rect View::placeIn(Extent window) const {
  const Rect host = pictures.back().resolution.toHost(crop);
  const bool hostFits = !host.empty() && host.width <= window.width && host.height <= window.height;
  if (!isWholeFit) return letterbox({crop.width, crop.height}, window);
  return wholeFit(hostFits ? Extent{host.width, host.height} : Extent{crop.width, crop.height}, window);
}

Screen::Screen(Gpu& gpu, VkFormat format, VkImageLayout layout)
    : gpu_(gpu),
      renderPass_(createRenderPass(gpu, format, layout)),
      filter_(must(vulkan::OutputFilter::create(gpu.context(), {.renderPass = renderPass_.get()}))) {}

void Screen::draw(VkImageView target, Extent size, Rect area, const View& view, const std::function<void()>& overlay) {
  const Owned<VkFramebuffer> framebuffer = gpu_.create(
      vkCreateFramebuffer, vkDestroyFramebuffer,
      {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, renderPass(), 1, &target, size.width, size.height, 1});
  gpu_.context().retire([framebuffer] {});
  const VkClearValue black{.color = {.float32 = {0, 0, 0, 1}}};
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = renderPass(),
                                    .framebuffer = framebuffer.get(),
                                    .renderArea = {{0, 0}, {size.width, size.height}},
                                    .clearValueCount = 1,
                                    .pClearValues = &black};
  fullBarrier(gpu_.commands());
  vkCmdBeginRenderPass(gpu_.commands(), &begin, VK_SUBPASS_CONTENTS_INLINE);

  const Extent cropped{view.crop.width, view.crop.height};
  const Resolution onScreen{cropped, {area.width, area.height}};
  const auto strips = static_cast<uint32_t>(view.pictures.size());
  for (uint32_t i = 0; i < strips; ++i) {
    const uint32_t left = cropped.width * i / strips;
    const Rect strip{static_cast<int32_t>(left), 0, cropped.width * (i + 1) / strips - left, cropped.height};
    const Rect where = onScreen.toHost(strip);
    if (where.empty()) continue;
    vulkan::Picture picture = view.pictures[i];
    picture.crop = vulkan::toVulkan({view.crop.x + strip.x, view.crop.y, strip.width, strip.height});
    must(filter_.draw(gpu_.recorder(), picture, vulkan::toVulkan({area.x + where.x, area.y, where.width, where.height}),
                      view.filter));
  }
  overlay();
  vkCmdEndRenderPass(gpu_.commands());
}

}  // namespace renderscale::demo
