#include "runtime/vulkan/commands/texel_form.hpp"

#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

TexelForm packedForm(VkFormat format, VkImageAspectFlags aspects) {
  if ((aspects & VK_IMAGE_ASPECT_DEPTH_BIT) == 0) return plainForm(format, aspects);
  TexelForm form = plainForm(format, VK_IMAGE_ASPECT_DEPTH_BIT);
  const uint32_t depthBytes = form.planes[0].count = depthBits(format) / 8;
  if ((aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0) form.planes[1] = {VK_IMAGE_ASPECT_STENCIL_BIT, depthBytes, 1, 1};
  form.sampleBytes = packedBytes(format, aspects);
  return form;
}

Extent gridOf(uint32_t count, uint32_t otherCount, Samples samples) {
  if (count == otherCount) return {1, count};  // each sample gets its own row, so it keeps its index
  switch (samples) {
    case Samples::First: break;
    case Samples::SideBySide: return {count >> std::countr_zero(count) / 2, 1U << std::countr_zero(count) / 2};
  }
  return {};
}

bool hasFloatDepth(VkFormat format, VkImageAspectFlags aspects) {
  return (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) != 0 && depthBits(format) == 32;
}

}  // namespace

TexelForm plainForm(VkFormat format, VkImageAspectFlags aspect) {
  const uint32_t bytes = texelBytes(format, aspect);
  return {bytes, {Plane{aspect, 0, bytes, bytes}}};
}

bool reinterprets(const Image& from, const Image& to, const VkImageCopy& region) {
  const VkImageAspectFlags aspects = region.srcSubresource.aspectMask;
  if (from.samples != to.samples || aspects != region.dstSubresource.aspectMask) return true;
  if (aspects != VK_IMAGE_ASPECT_COLOR_BIT) return from.format != to.format;
  return blockOf(from.format, aspects).bytes != blockOf(to.format, aspects).bytes;
}

Reinterpretation::Reinterpretation(const Image& source, const Image& target, const VkImageCopy& region, Samples samples)
    : from(packedForm(source.format, region.srcSubresource.aspectMask)),
      to(packedForm(target.format, region.dstSubresource.aspectMask)) {
  from.grid = gridOf(source.samples, target.samples, samples);
  to.grid = gridOf(target.samples, source.samples, samples);
  if (target.samples != VK_SAMPLE_COUNT_1_BIT) {  // the draws that write samples unpack them
    to.planes = {Plane{region.dstSubresource.aspectMask, 0, to.sampleBytes, to.sampleBytes}};
    return;
  }
  const bool staysDepth =
      hasFloatDepth(source.format, region.srcSubresource.aspectMask) && from.sampleBytes == to.sampleBytes;
  to.isClamped = hasFloatDepth(target.format, region.dstSubresource.aspectMask) && !staysDepth;
}

std::optional<Extent> Reinterpretation::filledBy(Extent source) const {
  const uint32_t bytes = source.width * from.grid.width * from.sampleBytes;
  const uint32_t rows = source.height * from.grid.height;
  const uint32_t texelBytes = to.grid.width * to.sampleBytes;
  if (bytes % texelBytes != 0 || rows % to.grid.height != 0) return std::nullopt;
  return Extent{bytes / texelBytes, rows / to.grid.height};
}

}  // namespace renderscale::vulkan
