// Checks a transfer's regions against the native size of its images, which need not be allocated yet.
#pragma once

#include <renderscale/vulkan/recorder.hpp>

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {

Status checkRegion(const Image& from, const Image& to, const VkImageCopy& region);
Status checkRegion(const Image& from, const Image& to, const VkImageBlit& region);
Status checkRegion(const Image& from, const Image& to, const VkImageResolve& region);
Status checkRegion(const Image& image, VkBuffer buffer, const VkBufferImageCopy& region);

template <class Other, class Region>
Status checkRegions(const Image& image, const Other& other, Regions<Region> regions) {
  for (const Region& region : regions) RENDERSCALE_TRY(checkRegion(image, other, region));
  return {};
}

}  // namespace renderscale::vulkan
