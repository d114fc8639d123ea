#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

/// Consecutive colour formats with one texel size.
struct FormatRun {
  VkFormat first;
  VkFormat last;
  uint32_t bytes;
  VkFormat unsignedInteger = VK_FORMAT_MAX_ENUM;  ///< the signed one follows it
};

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
};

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
  const FormatRun* run = runOf(format);
  if (run == nullptr) return Texels::Compressed;
  return format == run->unsignedInteger || format - 1 == run->unsignedInteger ? Texels::Integer : Texels::Color;
}

VkImageAspectFlags aspectsOf(VkFormat format) {
  VkImageAspectFlags aspects = 0;
  if (depthBytes(format) != 0) aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
  if (VK_FORMAT_S8_UINT <= format && format <= VK_FORMAT_D32_SFLOAT_S8_UINT) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  return aspects != 0 ? aspects : VkImageAspectFlags{VK_IMAGE_ASPECT_COLOR_BIT};
}

uint32_t texelBytes(VkFormat format, VkImageAspectFlags aspects) {
  if (const FormatRun* run = runOf(format)) return run->bytes;
  return (aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? depthBytes(format) : 0) +
         (aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : 0);
}

}  // namespace renderscale::vulkan
