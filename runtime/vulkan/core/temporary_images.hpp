// Images for the middle step of a transfer, kept while frames keep asking for them. Thread-safe.
#pragma once

#include <renderscale/vulkan/recorder.hpp>

#include "runtime/vulkan/core/gpu.hpp"
#include "runtime/vulkan/core/timeline.hpp"

namespace renderscale::vulkan {

class TemporaryImages {
public:
  TemporaryImages(const Gpu& gpu, const Timeline& timeline) : gpu_(gpu), timeline_(timeline) {}

  /// Others get the same image, so each use starts with a transition from VK_IMAGE_LAYOUT_UNDEFINED.
  Expected<Image> get(VkFormat format, Resolution resolution, VkSampleCountFlagBits samples);
  void dropUnused();

private:
  struct Entry {
    Resource<VkImage> resource;
    Image image;
    uint64_t lastUsed = 0;
  };

  const Gpu& gpu_;
  const Timeline& timeline_;
  std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace renderscale::vulkan
