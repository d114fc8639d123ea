// The commands of a Recorder that move texels. Where one Vulkan command can do it at host size, that is all they
// record.
#include "runtime/vulkan/commands/recorder_state.hpp"
#include "runtime/vulkan/commands/regions.hpp"
#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

bool exists(const Image& image) { return image.handle != VK_NULL_HANDLE; }
bool exists(VkBuffer buffer) { return buffer != VK_NULL_HANDLE; }

template <class Other, class Region>
Status checkTransfer(VkCommandBuffer commands, const Image& image, const Other& other, Regions<Region> regions) {
  RENDERSCALE_TRY(checkBegun(commands));
  RENDERSCALE_TRY(require(exists(image) && exists(other), "an image or a buffer is null"));
  return checkRegions(image, other, regions);
}

Resolution resolutionOf(const Image& image, const VkImageSubresourceLayers& part) {
  return image.resolution.atLevel(part.mipLevel);
}

uint32_t slicesOf(const VkImageSubresourceLayers& part, VkExtent3D extent) {
  return std::max(part.layerCount, extent.depth);
}

Surface sliceOf(const Image& image, VkImageSubresourceLayers part, VkOffset3D offset, uint32_t slice) {
  part.layerCount = 1;
  if (image.depth != 0) {
    offset.z += static_cast<int32_t>(slice);
  } else {
    part.baseArrayLayer += slice;
  }
  return {resolutionOf(image, part), offset, &image, part};
}

Surface sliceOf(VkBuffer buffer, VkFormat format, const VkBufferImageCopy& region, uint32_t slice) {
  const Extent size{region.imageExtent.width, region.imageExtent.height};
  const VkDeviceSize pitch = VkDeviceSize{std::max(region.bufferRowLength, size.width)} *
                             texelBytes(format, region.imageSubresource.aspectMask);
  const VkDeviceSize start = region.bufferOffset + slice * pitch * std::max(region.bufferImageHeight, size.height);
  return {.resolution = {size}, .rows = {buffer, start}, .pitch = pitch};
}

/// The region in host texels, if both ends have one scale and their native texels cover host texels alike.
template <class Region>
std::optional<Region> inStep(const Image& from, const Image& to, Region region) {
  const Resolution source = resolutionOf(from, region.srcSubresource);
  const Resolution target = resolutionOf(to, region.dstSubresource);
  const auto along = [](Axis a, Axis b, int32_t& start, int32_t& targetStart, uint32_t& length) {
    if (a.host * b.native != b.host * a.native || (start - targetStart) * a.host % a.native != 0) return false;
    length = static_cast<uint32_t>(a.edge(int64_t{start} + length) - a.edge(start));
    start = a.edge(start);
    targetStart = b.edge(targetStart);
    return length > 0;
  };
  const bool fits = along(source.x(), target.x(), region.srcOffset.x, region.dstOffset.x, region.extent.width) &&
                    along(source.y(), target.y(), region.srcOffset.y, region.dstOffset.y, region.extent.height);
  return fits ? std::optional(region) : std::nullopt;
}

template <class Region>
bool allInStep(const Image& from, const Image& to, Regions<Region> regions) {
  return std::ranges::all_of(regions, [&](const Region& region) { return inStep(from, to, region).has_value(); });
}

/// Returns whether any host texel lies between the two edges. If none does, they are moved to hold the nearest.
bool edgesToHost(Axis axis, int32_t& a, int32_t& b) {
  a = axis.edge(a);
  b = axis.edge(b);
  if (a != b) return true;
  a = std::min(a, static_cast<int32_t>(axis.host) - 1);
  b = a + 1;
  return false;
}

bool cornersToHost(Resolution resolution, std::span<VkOffset3D, 2> corners) {
  const bool hasColumns = edgesToHost(resolution.x(), corners[0].x, corners[1].x);
  return edgesToHost(resolution.y(), corners[0].y, corners[1].y) && hasColumns;
}

}  // namespace

void Recorder::State::gather(Surface from, Surface to, VkExtent3D size, VkFormat format, VkImageAspectFlags aspects) {
  for (const VkImageAspectFlags aspect :
       {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_ASPECT_STENCIL_BIT}) {
    if ((aspects & aspect) == 0) continue;
    from.subresource.aspectMask = to.subresource.aspectMask = aspect;
    resampler.gather(commands, from, to, {size.width, size.height}, texelBytes(format, aspect));
  }
  tables.forget();
}

Status Recorder::copy(const Image& from, const Image& to, Regions<VkImageCopy> regions) {
  RENDERSCALE_TRY(checkTransfer(commands(), from, to, regions));
  Expected<Image> between = Image();
  if (from.samples != VK_SAMPLE_COUNT_1_BIT && !allInStep(from, to, regions)) {
    between = state_->core.temporaries.get(from.format, {{to.resolution.host.width, from.resolution.host.height}},
                                           from.samples);
    if (!between) return between.error();
  }

  for (const VkImageCopy& region : regions) {
    if (const auto host = inStep(from, to, region)) {
      state_->vk.vkCmdCopyImage(commands(), from.handle, from.layout, to.handle, to.layout, 1, &*host);
      continue;
    }
    for (uint32_t slice = 0; slice < slicesOf(region.srcSubresource, region.extent); ++slice) {
      const Surface source = sliceOf(from, region.srcSubresource, region.srcOffset, slice);
      const Surface target = sliceOf(to, region.dstSubresource, region.dstOffset, slice);
      if (from.samples == VK_SAMPLE_COUNT_1_BIT) {
        state_->gather(source, target, region.extent, from.format, region.srcSubresource.aspectMask);
      } else {
        state_->resampler.copyInStrips(commands(), source, target, {region.extent.width, region.extent.height},
                                       *between);
      }
    }
  }
  return {};
}

Status Recorder::convert(const Image& from, const Image& to) {
  std::array<VkImageCopy, 32> levels{};
  RENDERSCALE_TRY(require(from.resolution.native == to.resolution.native && from.levels == to.levels &&
                              from.layers == to.layers && from.depth == to.depth && from.levels <= levels.size(),
                          "a conversion's images differ in more than their host size"));
  for (uint32_t level = 0; level < from.levels; ++level) {
    const VkImageSubresourceLayers part{aspectsOf(from.format), level, 0, from.layers};
    const Extent size = from.resolution.native.atLevel(level);
    levels[level] = {part, {}, part, {}, {size.width, size.height, std::max(1U, from.depth >> level)}};
  }
  return copy(from, to, {levels.data(), from.levels});
}

Status Recorder::blit(const Image& from, const Image& to, Regions<VkImageBlit> regions, VkFilter filter) {
  RENDERSCALE_TRY(checkTransfer(commands(), from, to, regions));
  for (VkImageBlit region : regions) {
    cornersToHost(resolutionOf(from, region.srcSubresource), region.srcOffsets);
    if (!cornersToHost(resolutionOf(to, region.dstSubresource), region.dstOffsets)) continue;
    state_->vk.vkCmdBlitImage(commands(), from.handle, from.layout, to.handle, to.layout, 1, &region, filter);
  }
  return {};
}

Status Recorder::resolve(const Image& from, const Image& to, Regions<VkImageResolve> regions) {
  RENDERSCALE_TRY(checkTransfer(commands(), from, to, regions));
  const Gpu& gpu = state_->core.gpu;
  Expected<Image> resolved = Image();
  if (!allInStep(from, to, regions)) {
    resolved = state_->core.temporaries.get(from.format, from.resolution, VK_SAMPLE_COUNT_1_BIT);
    if (!resolved) return resolved.error();
  }

  for (const VkImageResolve& region : regions) {
    if (const auto host = inStep(from, to, region)) {
      gpu.vk.vkCmdResolveImage(commands(), from.handle, from.layout, to.handle, to.layout, 1, &*host);
      continue;
    }
    for (uint32_t slice = 0; slice < region.srcSubresource.layerCount; ++slice) {
      const Surface source = sliceOf(*resolved, {VK_IMAGE_ASPECT_COLOR_BIT}, region.srcOffset, 0);
      const VkImageResolve whole{sliceOf(from, region.srcSubresource, {}, slice).subresource,
                                 {},
                                 source.subresource,
                                 {},
                                 {from.resolution.host.width, from.resolution.host.height, 1}};
      gpu.transition(commands(), resolved->handle, from.format, VK_IMAGE_LAYOUT_UNDEFINED, resolved->layout);
      gpu.vk.vkCmdResolveImage(commands(), from.handle, from.layout, resolved->handle, resolved->layout, 1, &whole);
      state_->gather(source, sliceOf(to, region.dstSubresource, region.dstOffset, slice), region.extent, from.format,
                     VK_IMAGE_ASPECT_COLOR_BIT);
    }
  }
  return {};
}

Status Recorder::upload(VkBuffer from, const Image& to, Regions<VkBufferImageCopy> regions) {
  RENDERSCALE_TRY(checkTransfer(commands(), to, from, regions));
  if (to.resolution.isNative() && !regions.empty()) {
    state_->vk.vkCmdCopyBufferToImage(commands(), from, to.handle, to.layout, countOf(regions), regions.data());
    return {};
  }
  for (const VkBufferImageCopy& region : regions) {
    const VkImageSubresourceLayers& part = region.imageSubresource;
    for (uint32_t slice = 0; slice < slicesOf(part, region.imageExtent); ++slice) {
      state_->gather(sliceOf(from, to.format, region, slice), sliceOf(to, part, region.imageOffset, slice),
                     region.imageExtent, to.format, part.aspectMask);
    }
  }
  return {};
}

Status Recorder::readback(const Image& from, VkBuffer to, Regions<VkBufferImageCopy> regions) {
  RENDERSCALE_TRY(checkTransfer(commands(), from, to, regions));
  if (from.resolution.isNative() && !regions.empty()) {
    state_->vk.vkCmdCopyImageToBuffer(commands(), from.handle, from.layout, to, countOf(regions), regions.data());
    return {};
  }
  for (const VkBufferImageCopy& region : regions) {
    const VkImageSubresourceLayers& part = region.imageSubresource;
    for (uint32_t slice = 0; slice < slicesOf(part, region.imageExtent); ++slice) {
      state_->gather(sliceOf(from, part, region.imageOffset, slice), sliceOf(to, from.format, region, slice),
                     region.imageExtent, from.format, part.aspectMask);
    }
  }
  return {};
}

}  // namespace renderscale::vulkan
