// What render passes do to their attachments, and framebuffers for twins.
#pragma once

#include "layer/objects/images.hpp"

namespace renderscale::layer {

/// When a render pass changes an attachment. IfDrawsWriteDepth covers stencil too.
enum class Writes : uint8_t { Never, IfDrawsWriteDepth, Always };

struct RenderPass {
  struct Slot {
    Layouts after;
    Writes writes = Writes::Never;
  };

  uint64_t id = 0;
  std::vector<Slot> attachments;
  std::vector<bool> hasDepth;       ///< for each subpass
  std::vector<uint32_t> viewMasks;  ///< for each subpass; 0 without multiview
};

struct Framebuffer {
  std::vector<std::shared_ptr<View>> views;  ///< empty for an imageless framebuffer
  Extent size;
  uint32_t layers = 1;
};

class RenderPasses {
public:
  RenderPasses(Gpu& gpu, Images& images) : gpu_(gpu), images_(images) {}

  VkResult createPass(const VkRenderPassCreateInfo* info, const VkAllocationCallbacks* allocator, VkRenderPass* out);
  VkResult createPass2(const VkRenderPassCreateInfo2* info, const VkAllocationCallbacks* allocator, VkRenderPass* out);
  void destroyPass(VkRenderPass handle, const VkAllocationCallbacks* allocator);
  VkResult createFramebuffer(const VkFramebufferCreateInfo* info, const VkAllocationCallbacks* allocator,
                             VkFramebuffer* out);
  void destroyFramebuffer(VkFramebuffer handle, const VkAllocationCallbacks* allocator);

  // The caller must hold Gpu::mutex for what follows.

  /// Returns a cached framebuffer with these views, or with their twins' views where there are twins. Sets
  /// Gpu::isLost if it can't be made.
  VkFramebuffer framebufferFor(VkRenderPass pass, std::span<View* const> views, Extent size, uint32_t layers);

  Known<VkRenderPass, RenderPass> passes;
  Known<VkFramebuffer, Framebuffer> framebuffers;

private:
  struct Cached {
    Owned<VkFramebuffer> handle;
    uint64_t lastUsed = 0;
  };

  template <class Info>
  VkResult remember(VkResult result, const Info& info, const VkRenderPass* handle);

  Gpu& gpu_;
  Images& images_;
  std::unordered_map<uint64_t, Cached> cache_;
  size_t sweepAt_ = 0;
  uint64_t lastSweep_ = 0;
};

}  // namespace renderscale::layer
