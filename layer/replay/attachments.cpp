#include "layer/replay/attachments.hpp"

namespace renderscale::layer {
namespace {

/// Converts a render area to host pixels. Below scale 1 the area may own no host pixel, but Vulkan wants at least one.
VkRect2D hostArea(Resolution target, VkRect2D area) {
  if (target.isNative()) return area;
  const auto widen = [](int32_t& start, uint32_t& length) {
    if (length == 0) start = std::max(start - 1, 0);
    length = std::max(length, 1U);
  };
  area = vulkan::toHost(target, area);
  widen(area.offset.x, area.extent.width);
  widen(area.offset.y, area.extent.height);
  return area;
}

}  // namespace

std::span<const Attachments::Slot> Attachments::of(const Command& begin) {
  slots_.clear();
  if (begin.op == Op::BeginRenderPass) listRenderPass(*as<cmd::BeginRenderPass>(begin).pRenderPassBegin);
  if (begin.op == Op::BeginRenderPass2) listRenderPass(*as<cmd::BeginRenderPass2>(begin).pRenderPassBegin);
  if (begin.op == Op::BeginRendering) listRendering(*as<cmd::BeginRendering>(begin).pRenderingInfo);
  return slots_;
}

void Attachments::listRenderPass(const VkRenderPassBeginInfo& info) {
  const RenderPass& pass = *objects_.passes.passes.get(info.renderPass);
  const Framebuffer& framebuffer = *objects_.passes.framebuffers.get(info.framebuffer);
  for (size_t i = 0; i < pass.attachments.size(); ++i) {
    View* view = framebuffer.views.empty()
                     ? objects_.images.views.get(findIn<VkRenderPassAttachmentBeginInfo>(info.pNext)->pAttachments[i])
                     : framebuffer.views[i].get();
    slots_.push_back({view, pass.attachments[i].writes});
  }
}

void Attachments::listRendering(const VkRenderingInfo& info) {
  const auto add = [&](const VkRenderingAttachmentInfo* attachment, Writes writes) {
    if (attachment == nullptr || attachment->imageView == VK_NULL_HANDLE) return;
    if (attachment->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR) writes = Writes::Always;
    slots_.push_back({objects_.images.views.get(attachment->imageView), writes});
    if (attachment->resolveMode != VK_RESOLVE_MODE_NONE && attachment->resolveImageView != VK_NULL_HANDLE)
      slots_.push_back({objects_.images.views.get(attachment->resolveImageView)});
  };
  for (uint32_t i = 0; i < info.colorAttachmentCount; ++i) add(&info.pColorAttachments[i], Writes::Always);
  add(info.pDepthAttachment, Writes::IfDrawsWriteDepth);
  add(info.pStencilAttachment, Writes::IfDrawsWriteDepth);
}

/// Returns `info` with the framebuffer and render area to use at this resolution. Also notes the attachments' final
/// layouts. It is safe to note them this early, since nothing is converted before the render pass ends.
VkRenderPassBeginInfo Attachments::enterRenderPass(VkRenderPassBeginInfo info, Resolution target) {
  const RenderPass& pass = *objects_.passes.passes.get(info.renderPass);
  const Framebuffer& framebuffer = *objects_.passes.framebuffers.get(info.framebuffer);
  const std::span views(scratch_.array<View*>(slots_.size()), slots_.size());
  // An imageless framebuffer states the usage of its images. The layer has added to that usage, so the program's
  // framebuffer may not match them even at native size.
  bool needsOurs = !target.isNative() || (framebuffer.views.empty() && !slots_.empty());
  for (size_t i = 0; i < slots_.size(); ++i) {
    const View& view = *(views[i] = slots_[i].view);
    VkImageSubresourceRange range = view.info.subresourceRange;
    range.aspectMask = view.image->aspects();
    view.image->setLayouts(range, pass.attachments[i].after);
    needsOurs = needsOurs || view.twin() != nullptr;
  }
  if (!needsOurs) return info;

  const auto [width, height] = hostArea(target, {{}, {framebuffer.size.width, framebuffer.size.height}}).extent;
  info.framebuffer = objects_.passes.framebufferFor(info.renderPass, views, {width, height}, framebuffer.layers);
  info.pNext = carryOver<VkRenderPassSampleLocationsBeginInfoEXT>(info.pNext, scratch_);
  info.renderArea = hostArea(target, info.renderArea);
  return info;
}

VkRenderingInfo Attachments::toTwins(VkRenderingInfo info, Resolution target) {
  const auto replace = [&](const VkRenderingAttachmentInfo*& first, uint32_t count) {
    VkRenderingAttachmentInfo* copies = scratch_.copy(first, count);
    for (uint32_t i = 0; copies != nullptr && i < count; ++i) {
      for (VkImageView* handle : {&copies[i].imageView, &copies[i].resolveImageView}) {
        if (View* view = objects_.images.views.get(*handle)) *handle = objects_.images.inUse(*view);
      }
    }
    first = copies;
  };
  replace(info.pColorAttachments, info.colorAttachmentCount);
  replace(info.pDepthAttachment, 1);
  replace(info.pStencilAttachment, 1);
  info.flags &= ~VkRenderingFlags{VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT};
  info.renderArea = hostArea(target, info.renderArea);
  if (auto* group = editIn<VkDeviceGroupRenderPassBeginInfo>(info.pNext, scratch_); group && group->pDeviceRenderAreas)
    group->pDeviceRenderAreas = scratch_.add(hostArea(target, *group->pDeviceRenderAreas));
  return info;
}

void Attachments::begin(VkCommandBuffer commands, const Command& command, Resolution target) {
  scratch_.clear();
  if (command.op == Op::BeginRendering) {
    const VkRenderingInfo info = toTwins(*as<cmd::BeginRendering>(command).pRenderingInfo, target);
    if (!objects_.gpu.isLost) vk_.vkCmdBeginRendering(commands, &info);
  } else if (command.op == Op::BeginRenderPass) {
    const VkRenderPassBeginInfo info = enterRenderPass(*as<cmd::BeginRenderPass>(command).pRenderPassBegin, target);
    if (!objects_.gpu.isLost) vk_.vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
  } else {
    const VkRenderPassBeginInfo info = enterRenderPass(*as<cmd::BeginRenderPass2>(command).pRenderPassBegin, target);
    const auto subpass = typed(VkSubpassBeginInfo{.contents = VK_SUBPASS_CONTENTS_INLINE});
    if (!objects_.gpu.isLost) vk_.vkCmdBeginRenderPass2(commands, &info, &subpass);
  }
}

}  // namespace renderscale::layer
