// Moves samples between a multisampled image and the scratch buffer, which no Vulkan copy can do.
//
// The samples pass through a small multisampled image of ours, a tile at a time, so the caller's image needs only
// transfer usage. A kernel reads our image. Draws write it, one for each sample, so that the device needs no optional
// feature.
#pragma once

#include <list>
#include <mutex>

#include <renderscale/vulkan/recorder.hpp>

#include "runtime/vulkan/core/scratch.hpp"

namespace renderscale::vulkan {

/// A rectangle of a multisampled image, and its place in the scratch buffer. It is read one aspect at a time.
struct SampleRect {
  const Image& image;
  VkImageSubresourceLayers subresource;
  Rect rect;
  /// In the buffer, each texel becomes a grid of this many samples. With 1 by 1, sample 0 is read, and all samples are
  /// written.
  Extent grid;
  uint32_t start;  ///< in bytes
};

/// A bridge serves one format and one count of samples.
class SampleBridge {
public:
  SampleBridge(const Gpu& gpu, const Image& image) : gpu_(gpu), format_(tileFormat(image)), samples_(image.samples) {}

  static bool isPossible(const Gpu& gpu, const Image& image);
  Status create(VkBuffer scratch);
  [[nodiscard]] bool serves(const Image& image) const {
    return format_ == tileFormat(image) && samples_ == image.samples;
  }

  void read(VkCommandBuffer commands, const SampleRect& from) const;
  void write(VkCommandBuffer commands, const SampleRect& to) const;

private:
  struct Aspect {
    Owned<VkImageView> view;
    DescriptorSet set;
    Owned<VkPipeline> read;
    Owned<VkPipeline> write;
  };

  static VkFormat tileFormat(const Image& image);
  Status createRenderPass();
  Status createAspect(VkImageAspectFlags aspect, VkBuffer scratch);
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkImageAspectFlags aspect) const;
  template <class Visit>
  void forEachTile(VkCommandBuffer commands, const SampleRect& samples, Visit visit) const;

  const Gpu& gpu_;
  VkFormat format_;
  VkSampleCountFlagBits samples_;
  Resource<VkImage> tile_;
  Owned<VkImageView> attachment_;
  Owned<VkSampler> sampler_;
  SetLayout setLayout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkRenderPass> renderPass_;
  Owned<VkFramebuffer> framebuffer_;
  std::array<Aspect, 2> aspects_;  ///< colour or depth, then stencil
};

/// Makes each bridge when it is first needed. Thread-safe.
class SampleBridges {
public:
  SampleBridges(const Gpu& gpu, const Scratch& scratch) : gpu_(gpu), scratch_(scratch) {}

  /// Returns null for a single-sampled image.
  Expected<const SampleBridge*> get(const Image& image);

private:
  const Gpu& gpu_;
  const Scratch& scratch_;
  std::mutex mutex_;
  std::list<SampleBridge> bridges_;
};

}  // namespace renderscale::vulkan
