// Checks a transfer's regions against Vulkan's rules and the native sizes of its images. The images need not be
// allocated yet.
#pragma once

#include <renderscale/vulkan/recorder.hpp>

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {

/// Replaces VK_REMAINING_ARRAY_LAYERS with a count, since few devices accept it in a transfer. Call it before the
/// checks below.
inline void countLayers(VkImageSubresourceLayers& part, uint32_t layers) {
  if (part.layerCount == VK_REMAINING_ARRAY_LAYERS) part.layerCount = layers - std::min(layers, part.baseArrayLayer);
}

Status checkRegion(const Gpu& gpu, const Image& from, const Image& to, const VkImageCopy& region,
                   Samples samples = Samples::First);
Status checkRegion(const Gpu& gpu, const Image& from, const Image& to, const VkImageBlit& region, VkFilter filter);
Status checkRegion(const Gpu& gpu, const Image& from, const Image& to, const VkImageResolve& region);
Status checkRegion(const Gpu& gpu, const Image& image, VkBuffer buffer, const VkBufferImageCopy& region);

template <class Other, class Region, class... Options>
Status checkRegions(const Gpu& gpu, const Image& image, const Other& other, const std::vector<Region>& regions,
                    Options... options) {
  for (const Region& region : regions) RENDERSCALE_TRY(checkRegion(gpu, image, other, region, options...));
  return {};
}

/// One list for each kind of region, kept so that transfers reuse its memory.
class RegionLists {
public:
  template <class Region>
  std::vector<Region>& copyOf(Regions<Region> regions) {
    auto& list = std::get<std::vector<Region>>(lists_);
    list.assign(regions.begin(), regions.end());
    return list;
  }

private:
  std::tuple<std::vector<VkImageCopy>, std::vector<VkImageBlit>, std::vector<VkImageResolve>,
             std::vector<VkBufferImageCopy>>
      lists_;
};

inline constexpr const char* kMayBeSkipped =
    "conditional rendering could skip this transfer: end that first, and set ContextOptions::transfersAreUnconditional";

}  // namespace renderscale::vulkan
