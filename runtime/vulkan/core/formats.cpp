#include "runtime/vulkan/core/formats.hpp"

#include <bit>

namespace renderscale::vulkan {
namespace {

/// Consecutive colour formats with one texel size.
struct FormatRun {
  VkFormat first;
  VkFormat last;
  uint32_t bytes;
  VkFormat unsignedInteger = VK_FORMAT_MAX_ENUM;  ///< the signed one follows it
};

// These are given by number, since older headers lack them.
constexpr auto kA1B5G5R5 = static_cast<VkFormat>(1000470000);
constexpr auto kA8 = static_cast<VkFormat>(1000470001);

constexpr FormatRun kColorFormats[]{
    {VK_FORMAT_R4G4_UNORM_PACK8, VK_FORMAT_R4G4_UNORM_PACK8, 1},
    {VK_FORMAT_R4G4B4A4_UNORM_PACK16, VK_FORMAT_A1R5G5B5_UNORM_PACK16, 2},
    {VK_FORMAT_R8_UNORM, VK_FORMAT_R8_SRGB, 1, VK_FORMAT_R8_UINT},
    {VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8_SRGB, 2, VK_FORMAT_R8G8_UINT},
    {VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_R8G8B8_SRGB, 3, VK_FORMAT_R8G8B8_UINT},
    {VK_FORMAT_B8G8R8_UNORM, VK_FORMAT_B8G8R8_SRGB, 3, VK_FORMAT_B8G8R8_UINT},
    {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB, 4, VK_FORMAT_R8G8B8A8_UINT},
    {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, 4, VK_FORMAT_B8G8R8A8_UINT},
    {VK_FORMAT_A8B8G8R8_UNORM_PACK32, VK_FORMAT_A8B8G8R8_SRGB_PACK32, 4, VK_FORMAT_A8B8G8R8_UINT_PACK32},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2R10G10B10_SINT_PACK32, 4, VK_FORMAT_A2R10G10B10_UINT_PACK32},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_SINT_PACK32, 4, VK_FORMAT_A2B10G10R10_UINT_PACK32},
    {VK_FORMAT_R16_UNORM, VK_FORMAT_R16_SFLOAT, 2, VK_FORMAT_R16_UINT},
    {VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16_SFLOAT, 4, VK_FORMAT_R16G16_UINT},
    {VK_FORMAT_R16G16B16_UNORM, VK_FORMAT_R16G16B16_SFLOAT, 6, VK_FORMAT_R16G16B16_UINT},
    {VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT, 8, VK_FORMAT_R16G16B16A16_UINT},
    {VK_FORMAT_R32_UINT, VK_FORMAT_R32_SFLOAT, 4, VK_FORMAT_R32_UINT},
    {VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32_SFLOAT, 8, VK_FORMAT_R32G32_UINT},
    {VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32_SFLOAT, 12, VK_FORMAT_R32G32B32_UINT},
    {VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32G32B32A32_SFLOAT, 16, VK_FORMAT_R32G32B32A32_UINT},
    {VK_FORMAT_R64_UINT, VK_FORMAT_R64_SFLOAT, 8, VK_FORMAT_R64_UINT},
    {VK_FORMAT_R64G64_UINT, VK_FORMAT_R64G64_SFLOAT, 16, VK_FORMAT_R64G64_UINT},
    {VK_FORMAT_R64G64B64_UINT, VK_FORMAT_R64G64B64_SFLOAT, 24, VK_FORMAT_R64G64B64_UINT},
    {VK_FORMAT_R64G64B64A64_UINT, VK_FORMAT_R64G64B64A64_SFLOAT, 32, VK_FORMAT_R64G64B64A64_UINT},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4},
    {VK_FORMAT_A4R4G4B4_UNORM_PACK16_EXT, VK_FORMAT_A4B4G4R4_UNORM_PACK16_EXT, 2},
    {VK_FORMAT_R10X6_UNORM_PACK16, VK_FORMAT_R10X6_UNORM_PACK16, 2},
    {VK_FORMAT_R10X6G10X6_UNORM_2PACK16, VK_FORMAT_R10X6G10X6_UNORM_2PACK16, 4},
    {VK_FORMAT_R12X4_UNORM_PACK16, VK_FORMAT_R12X4_UNORM_PACK16, 2},
    {VK_FORMAT_R12X4G12X4_UNORM_2PACK16, VK_FORMAT_R12X4G12X4_UNORM_2PACK16, 4},
    {kA1B5G5R5, kA1B5G5R5, 2},
    {kA8, kA8, 1},
};

struct CompressedRun {
  VkFormat first;
  VkFormat last;
  Block block;
};

constexpr CompressedRun kCompressedFormats[]{
    {VK_FORMAT_BC1_RGB_UNORM_BLOCK, VK_FORMAT_BC1_RGBA_SRGB_BLOCK, {{4, 4}, 8}},
    {VK_FORMAT_BC2_UNORM_BLOCK, VK_FORMAT_BC3_SRGB_BLOCK, {{4, 4}, 16}},
    {VK_FORMAT_BC4_UNORM_BLOCK, VK_FORMAT_BC4_SNORM_BLOCK, {{4, 4}, 8}},
    {VK_FORMAT_BC5_UNORM_BLOCK, VK_FORMAT_BC7_SRGB_BLOCK, {{4, 4}, 16}},
    {VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK, VK_FORMAT_ETC2_R8G8B8A1_SRGB_BLOCK, {{4, 4}, 8}},
    {VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK, VK_FORMAT_ETC2_R8G8B8A8_SRGB_BLOCK, {{4, 4}, 16}},
    {VK_FORMAT_EAC_R11_UNORM_BLOCK, VK_FORMAT_EAC_R11_SNORM_BLOCK, {{4, 4}, 8}},
    {VK_FORMAT_EAC_R11G11_UNORM_BLOCK, VK_FORMAT_EAC_R11G11_SNORM_BLOCK, {{4, 4}, 16}},
};

/// In the order of their formats.
constexpr Extent kAstcBlocks[]{{4, 4}, {5, 4},  {5, 5},  {6, 5},  {6, 6},   {8, 5},   {8, 6},
                               {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}};

const FormatRun* runOf(VkFormat format) {
  for (const FormatRun& run : kColorFormats) {
    if (run.first <= format && format <= run.last) return &run;
  }
  return nullptr;
}

uint32_t depthBytes(VkFormat format) {
  switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_D16_UNORM_S8_UINT: return 2;
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT: return 4;
    default: return 0;
  }
}

}  // namespace

Texels texelsOf(VkFormat format) {
  if (aspectsOf(format) != VK_IMAGE_ASPECT_COLOR_BIT) return Texels::DepthStencil;
  if (runOf(format) == nullptr) return Texels::Compressed;
  return numbersOf(format) == Numbers::Real ? Texels::Color : Texels::Integer;
}

Block blockOf(VkFormat format, VkImageAspectFlags aspects) {
  const auto isIn = [&](VkFormat first, VkFormat last) { return first <= format && format <= last; };
  for (const CompressedRun& run : kCompressedFormats) {
    if (isIn(run.first, run.last)) return run.block;
  }
  if (isIn(VK_FORMAT_ASTC_4x4_UNORM_BLOCK, VK_FORMAT_ASTC_12x12_SRGB_BLOCK))
    return {kAstcBlocks[(format - VK_FORMAT_ASTC_4x4_UNORM_BLOCK) / 2], 16};
  if (isIn(VK_FORMAT_ASTC_4x4_SFLOAT_BLOCK_EXT, VK_FORMAT_ASTC_12x12_SFLOAT_BLOCK_EXT))
    return {kAstcBlocks[format - VK_FORMAT_ASTC_4x4_SFLOAT_BLOCK_EXT], 16};
  if (isIn(VK_FORMAT_PVRTC1_2BPP_UNORM_BLOCK_IMG, VK_FORMAT_PVRTC2_4BPP_SRGB_BLOCK_IMG))
    return {{(format - VK_FORMAT_PVRTC1_2BPP_UNORM_BLOCK_IMG) % 2 == 0 ? 8U : 4U, 4}, 8};
  return {{}, texelBytes(format, aspects)};
}

bool isKnown(VkFormat format) { return blockOf(format, aspectsOf(format)).bytes != 0; }

Numbers numbersOf(VkFormat format) {
  const FormatRun* run = runOf(format);
  if (run != nullptr && format == run->unsignedInteger) return Numbers::Unsigned;
  return run != nullptr && format - 1 == run->unsignedInteger ? Numbers::Signed : Numbers::Real;
}

uint32_t depthBits(VkFormat format) {
  return format == VK_FORMAT_X8_D24_UNORM_PACK32 || format == VK_FORMAT_D24_UNORM_S8_UINT ? 24 : 8 * depthBytes(format);
}

VkImageUsageFlags attachmentUsage(VkFormat format) {
  return texelsOf(format) == Texels::DepthStencil ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                  : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
}

VkFormat unsignedFormat(uint32_t bytes) {
  constexpr std::array kFormats{VK_FORMAT_R8_UINT, VK_FORMAT_R16_UINT, VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT,
                                VK_FORMAT_R32G32B32A32_UINT};
  const auto found = std::ranges::find(kFormats, bytes, [](VkFormat format) { return runOf(format)->bytes; });
  return found != kFormats.end() ? *found : VK_FORMAT_UNDEFINED;
}

VkImageAspectFlags aspectsOf(VkFormat format) {
  VkImageAspectFlags aspects = 0;
  if (depthBytes(format) != 0) aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
  if (VK_FORMAT_S8_UINT <= format && format <= VK_FORMAT_D32_SFLOAT_S8_UINT) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  return aspects != 0 ? aspects : VkImageAspectFlags{VK_IMAGE_ASPECT_COLOR_BIT};
}

uint32_t packedBytes(VkFormat format, VkImageAspectFlags aspects) {
  return std::has_single_bit(aspects) ? texelBytes(format, aspects) : std::bit_ceil(depthBits(format) / 8 + 1);
}

uint32_t texelBytes(VkFormat format, VkImageAspectFlags aspects) {
  if (const FormatRun* run = runOf(format)) return run->bytes;
  return (aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? depthBytes(format) : 0) +
         (aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : 0);
}

}  // namespace renderscale::vulkan
