// The commands of a Recorder that move texels. Where a single Vulkan command at host size does the job, they record
// only that.
#include "runtime/vulkan/commands/recorder_state.hpp"
#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

Status checkImage(const Image& image, VkImageLayout best) {
  RENDERSCALE_TRY(require(image.handle != VK_NULL_HANDLE, "an image is null"));
  return require(image.layout == best || image.layout == VK_IMAGE_LAYOUT_GENERAL ||
                     image.layout == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR,
                 "an image is in a layout that the transfer can't take");
}
Status checkSource(const Image& image) { return checkImage(image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL); }
Status checkTarget(const Image& image) { return checkImage(image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL); }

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
  return {resolutionOf(image, part), offset, {}, &image, part};
}

Surface sliceOf(VkBuffer buffer, VkFormat format, const VkBufferImageCopy& region, uint32_t slice) {
  const Extent size{region.imageExtent.width, region.imageExtent.height};
  const VkDeviceSize pitch = VkDeviceSize{std::max(region.bufferRowLength, size.width)} *
                             texelBytes(format, region.imageSubresource.aspectMask);
  const VkDeviceSize start = region.bufferOffset + slice * pitch * std::max(region.bufferImageHeight, size.height);
  return {.resolution = {size}, .rows = {buffer, start}, .pitch = pitch};
}

/// Converts the region to host texels, if a single Vulkan command can carry it out. That needs both ends to have the
/// same scale, and the distance between their offsets to be an integer number of host texels.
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

/// Converts two edges to host units, and returns whether any host texel lies between them. If none does, they are moved
/// so that they hold the nearest one.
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

template <class Other, class Region, class... Options>
Expected<std::span<const Region>> Recorder::State::accept(const Image& image, const Other& other,
                                                          Regions<Region> regions, Options... options) {
  RENDERSCALE_TRY(checkBegun(commands));
  std::vector<Region>& counted = regionLists.copyOf(regions);
  if constexpr (std::is_same_v<Region, VkBufferImageCopy>) {
    for (Region& region : counted) countLayers(region.imageSubresource, image.layers);
  } else {
    RENDERSCALE_TRY(checkSource(image));
    RENDERSCALE_TRY(checkTarget(other));
    for (Region& region : counted) {
      countLayers(region.srcSubresource, image.layers);
      countLayers(region.dstSubresource, other.layers);
    }
  }
  RENDERSCALE_TRY(checkRegions(core.gpu, image, other, counted, options...));
  return std::span<const Region>(counted);
}

void Recorder::State::gather(const Surface& from, const Surface& to, Extent size) {
  resampler.gather(commands, from, to, size);
  tables.forget();
}

void Recorder::State::gatherAspects(Surface from, Surface to, VkExtent3D size, VkFormat format,
                                    VkImageAspectFlags aspects) {
  for (const VkImageAspectFlags aspect : kAspects) {
    if ((aspects & aspect) == 0) continue;
    from.form = to.form = plainForm(format, aspect);
    gather(from, to, {size.width, size.height});
  }
}

Status Recorder::copy(const Image& from, const Image& to, Regions<VkImageCopy> regions, Samples samples) {
  const auto accepted = state_->accept(from, to, regions, samples);
  if (!accepted) return accepted.error();
  Core& core = state_->core;
  Expected<TemporaryImages::Temporary> between = TemporaryImages::Temporary();
  Expected<const SampleBridge*> reader = nullptr;
  Expected<const SampleBridge*> writer = nullptr;
  for (const VkImageCopy& region : *accepted) {
    if (reinterprets(from, to, region)) {
      reader = core.bridges.get(from);
      writer = core.bridges.get(to);
    } else if (from.samples != VK_SAMPLE_COUNT_1_BIT && !inStep(from, to, region)) {
      between =
          core.temporaries.get(from.format, {{to.resolution.host.width, from.resolution.host.height}}, from.samples);
    }
    for (const Status status : {between.error(), reader.error(), writer.error()}) RENDERSCALE_TRY(status);
  }

  for (const VkImageCopy& region : *accepted) {
    const bool isReinterpreted = reinterprets(from, to, region);
    if (const auto host = inStep(from, to, region); host && !isReinterpreted) {
      state_->vk.vkCmdCopyImage(commands(), from.handle, from.layout, to.handle, to.layout, 1, &*host);
      continue;
    }
    const Extent size{region.extent.width, region.extent.height};
    for (uint32_t slice = 0; slice < slicesOf(region.srcSubresource, region.extent); ++slice) {
      Surface source = sliceOf(from, region.srcSubresource, region.srcOffset, slice);
      Surface target = sliceOf(to, region.dstSubresource, region.dstOffset, slice);
      if (isReinterpreted) {
        const Reinterpretation ends(from, to, region, samples);
        std::tie(source.form, source.bridge, target.form, target.bridge) =
            std::tie(ends.from, *reader, ends.to, *writer);
        state_->gather(source, target, *ends.filledBy(size));
      } else if (from.samples == VK_SAMPLE_COUNT_1_BIT) {
        state_->gatherAspects(source, target, region.extent, from.format, region.srcSubresource.aspectMask);
      } else {
        state_->resampler.copyInStrips(commands(), source, target, size, between->image);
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
  RENDERSCALE_TRY(
      require(!reinterprets(from, to, levels[0]), "a conversion's images differ in their texels or samples"));
  return copy(from, to, {levels.data(), from.levels});
}

Status Recorder::blit(const Image& from, const Image& to, Regions<VkImageBlit> regions, VkFilter filter) {
  const auto accepted = state_->accept(from, to, regions, filter);
  if (!accepted) return accepted.error();
  for (VkImageBlit region : *accepted) {
    cornersToHost(resolutionOf(from, region.srcSubresource), region.srcOffsets);
    if (!cornersToHost(resolutionOf(to, region.dstSubresource), region.dstOffsets)) continue;
    state_->vk.vkCmdBlitImage(commands(), from.handle, from.layout, to.handle, to.layout, 1, &region, filter);
  }
  return {};
}

Status Recorder::resolve(const Image& from, const Image& to, Regions<VkImageResolve> regions) {
  const auto accepted = state_->accept(from, to, regions);
  if (!accepted) return accepted.error();
  const Gpu& gpu = state_->core.gpu;
  Image resolved;
  if (!std::ranges::all_of(*accepted, [&](const auto& region) { return inStep(from, to, region).has_value(); })) {
    const auto temporary = state_->core.temporaries.get(from.format, from.resolution);
    if (!temporary) return temporary.error();
    resolved = temporary->image;
  }

  for (const VkImageResolve& region : *accepted) {
    if (const auto host = inStep(from, to, region)) {
      gpu.vk.vkCmdResolveImage(commands(), from.handle, from.layout, to.handle, to.layout, 1, &*host);
      continue;
    }
    for (uint32_t slice = 0; slice < region.srcSubresource.layerCount; ++slice) {
      const Surface source = sliceOf(resolved, {VK_IMAGE_ASPECT_COLOR_BIT}, region.srcOffset, 0);
      const VkImageResolve whole{sliceOf(from, region.srcSubresource, {}, slice).subresource,
                                 {},
                                 source.subresource,
                                 {},
                                 {from.resolution.host.width, from.resolution.host.height, 1}};
      gpu.transition(commands(), resolved.handle, from.format, VK_IMAGE_LAYOUT_UNDEFINED, resolved.layout);
      gpu.vk.vkCmdResolveImage(commands(), from.handle, from.layout, resolved.handle, resolved.layout, 1, &whole);
      state_->gatherAspects(source, sliceOf(to, region.dstSubresource, region.dstOffset, slice), region.extent,
                            from.format, VK_IMAGE_ASPECT_COLOR_BIT);
    }
  }
  return {};
}

Status Recorder::upload(VkBuffer from, const Image& to, Regions<VkBufferImageCopy> regions) {
  RENDERSCALE_TRY(checkTarget(to));
  const auto accepted = state_->accept(to, from, regions);
  if (!accepted) return accepted.error();
  if (to.resolution.isNative() && !regions.empty()) {
    state_->vk.vkCmdCopyBufferToImage(commands(), from, to.handle, to.layout, countOf(regions), accepted->data());
    return {};
  }
  for (const VkBufferImageCopy& region : *accepted) {
    const VkImageSubresourceLayers& part = region.imageSubresource;
    for (uint32_t slice = 0; slice < slicesOf(part, region.imageExtent); ++slice) {
      state_->gatherAspects(sliceOf(from, to.format, region, slice), sliceOf(to, part, region.imageOffset, slice),
                            region.imageExtent, to.format, part.aspectMask);
    }
  }
  return {};
}

Status Recorder::readback(const Image& from, VkBuffer to, Regions<VkBufferImageCopy> regions) {
  RENDERSCALE_TRY(checkSource(from));
  const auto accepted = state_->accept(from, to, regions);
  if (!accepted) return accepted.error();
  if (from.resolution.isNative() && !regions.empty()) {
    state_->vk.vkCmdCopyImageToBuffer(commands(), from.handle, from.layout, to, countOf(regions), accepted->data());
    return {};
  }
  for (const VkBufferImageCopy& region : *accepted) {
    const VkImageSubresourceLayers& part = region.imageSubresource;
    for (uint32_t slice = 0; slice < slicesOf(part, region.imageExtent); ++slice) {
      state_->gatherAspects(sliceOf(from, part, region.imageOffset, slice), sliceOf(to, from.format, region, slice),
                            region.imageExtent, from.format, part.aspectMask);
    }
  }
  return {};
}

}  // namespace renderscale::vulkan
