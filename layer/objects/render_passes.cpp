#include "layer/objects/render_passes.hpp"

namespace renderscale::layer {

template <class Info>
VkResult RenderPasses::remember(VkResult result, const Info& info, const VkRenderPass* handle) {
  if (result != VK_SUCCESS) return result;
  const auto pass = std::make_shared<RenderPass>();
  for (const auto& attachment : std::span(info.pAttachments, info.attachmentCount)) {
    RenderPass::Slot slot{{attachment.finalLayout, attachment.finalLayout}};
    if constexpr (requires { attachment.pNext; }) {
      if (const auto* stencil = findIn<VkAttachmentDescriptionStencilLayout>(attachment.pNext))
        slot.after.stencil = stencil->stencilFinalLayout;
    }
    if (attachment.loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR || attachment.stencilLoadOp == VK_ATTACHMENT_LOAD_OP_CLEAR ||
        attachment.initialLayout == VK_IMAGE_LAYOUT_UNDEFINED) {
      slot.writes = Writes::Always;
    }
    pass->attachments.push_back(slot);
  }
  const auto note = [&](const auto* references, uint32_t count, Writes writes) {
    for (const auto& reference : std::span(references, references != nullptr ? count : 0)) {
      if (reference.attachment == VK_ATTACHMENT_UNUSED) continue;
      Writes& known = pass->attachments[reference.attachment].writes;
      known = std::max(known, writes);
    }
  };
  for (const auto& subpass : std::span(info.pSubpasses, info.subpassCount)) {
    note(subpass.pColorAttachments, subpass.colorAttachmentCount, Writes::Always);
    note(subpass.pResolveAttachments, subpass.colorAttachmentCount, Writes::Always);
    const auto* depth = subpass.pDepthStencilAttachment;
    pass->hasDepth.push_back(depth != nullptr && depth->attachment != VK_ATTACHMENT_UNUSED);
    if (depth != nullptr && depth->layout != VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL)
      note(depth, 1, Writes::IfDrawsWriteDepth);
    if constexpr (requires { subpass.pNext; }) {
      if (const auto* resolve = findIn<VkSubpassDescriptionDepthStencilResolve>(subpass.pNext))
        note(resolve->pDepthStencilResolveAttachment, 1, Writes::Always);
      pass->viewMasks.push_back(subpass.viewMask);
    } else {
      const auto* multiview = findIn<VkRenderPassMultiviewCreateInfo>(info.pNext);
      const bool hasMasks = multiview != nullptr && multiview->subpassCount != 0;
      pass->viewMasks.push_back(hasMasks ? multiview->pViewMasks[pass->viewMasks.size()] : 0);
    }
  }
  const std::scoped_lock lock(gpu_.mutex);
  pass->id = ++gpu_.lastId;
  passes[*handle] = pass;
  return result;
}

VkResult RenderPasses::createPass(const VkRenderPassCreateInfo* info, const VkAllocationCallbacks* allocator,
                                  VkRenderPass* out) {
  return remember(gpu_.vk.vkCreateRenderPass(gpu_.device, info, allocator, out), *info, out);
}

VkResult RenderPasses::createPass2(const VkRenderPassCreateInfo2* info, const VkAllocationCallbacks* allocator,
                                   VkRenderPass* out) {
  return remember(gpu_.vk.vkCreateRenderPass2(gpu_.device, info, allocator, out), *info, out);
}

void RenderPasses::destroyPass(VkRenderPass handle, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(gpu_.mutex);
  passes.erase(handle);
  gpu_.vk.vkDestroyRenderPass(gpu_.device, handle, allocator);
}

VkResult RenderPasses::createFramebuffer(const VkFramebufferCreateInfo* info, const VkAllocationCallbacks* allocator,
                                         VkFramebuffer* out) {
  const VkResult result = gpu_.vk.vkCreateFramebuffer(gpu_.device, info, allocator, out);
  if (result != VK_SUCCESS) return result;
  const auto framebuffer = std::make_shared<Framebuffer>(Framebuffer{{}, {info->width, info->height}, info->layers});
  const bool isImageless = (info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) != 0;
  const std::scoped_lock lock(gpu_.mutex);
  for (VkImageView view : std::span(info->pAttachments, isImageless ? 0 : info->attachmentCount))
    framebuffer->views.push_back(images_.views.share(view));
  framebuffers[*out] = framebuffer;
  return result;
}

void RenderPasses::destroyFramebuffer(VkFramebuffer handle, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(gpu_.mutex);
  framebuffers.erase(handle);
  gpu_.vk.vkDestroyFramebuffer(gpu_.device, handle, allocator);
}

VkFramebuffer RenderPasses::framebufferFor(VkRenderPass pass, std::span<View* const> views, Extent size,
                                           uint32_t layers) {
  Hash key = Hash().add(passes.get(pass)->id, size, layers);
  for (const View* view : views) key.add(view->id, view->twinId());
  // Whenever the cache has grown by this many framebuffers, a sweep drops those unused since the sweep before.
  constexpr size_t kGrowth = 128;
  if (cache_.size() >= sweepAt_) {
    std::erase_if(cache_, [&](const auto& entry) { return entry.second.lastUsed < lastSweep_; });
    lastSweep_ = gpu_.submission;
    sweepAt_ = cache_.size() + kGrowth;
  }

  Cached& cached = cache_[key.value];
  cached.lastUsed = gpu_.submission;
  if (cached.handle) return *cached.handle;
  std::vector<VkImageView> handles;
  for (View* view : views) handles.push_back(images_.inUse(*view));
  if (gpu_.isLost) return VK_NULL_HANDLE;
  const VkFramebufferCreateInfo info{.renderPass = pass,
                                     .attachmentCount = countOf(handles),
                                     .pAttachments = handles.data(),
                                     .width = size.width,
                                     .height = size.height,
                                     .layers = layers};
  gpu_.isLost =
      gpu_.create(cached.handle, gpu_.vk.vkCreateFramebuffer, gpu_.vk.vkDestroyFramebuffer, info) != VK_SUCCESS;
  return *cached.handle;
}

}  // namespace renderscale::layer
