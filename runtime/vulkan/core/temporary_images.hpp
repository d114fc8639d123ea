// Images for the middle step of a transfer, kept while frames keep asking for them. Thread-safe.
#pragma once

#include <list>

#include <renderscale/vulkan/recorder.hpp>

#include "runtime/vulkan/core/gpu.hpp"
#include "runtime/vulkan/core/timeline.hpp"

namespace renderscale::vulkan {

class TemporaryImages {
public:
  TemporaryImages(const Gpu& gpu, const Timeline& timeline) : gpu_(gpu), timeline_(timeline) {}

  struct Temporary {
    Image image;
    VkImageView view = VK_NULL_HANDLE;  ///< if it has a usage beyond transfers
  };

  /// Other callers get the same image, so each use must start with a transition from VK_IMAGE_LAYOUT_UNDEFINED.
  Expected<Temporary> get(VkFormat format, Resolution resolution, VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT,
                          VkImageUsageFlags usage = 0, uint32_t layers = 1);
  void dropUnused();

private:
  struct Entry {
    Resource<VkImage> resource;
    Owned<VkImageView> view;
    Image image;
    VkImageUsageFlags usage = 0;
    uint64_t lastUsed = 0;
  };

  const Gpu& gpu_;
  const Timeline& timeline_;
  std::mutex mutex_;
  std::list<Entry> entries_;
};

}  // namespace renderscale::vulkan
