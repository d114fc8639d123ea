// What the sources of the Vulkan part share.
#pragma once

#include <renderscale/c/vulkan.h>
#include <renderscale/vulkan/textures.hpp>

#include "capi/policy.hpp"

struct renderscale_vk_recorder {
  renderscale::vulkan::Recorder recorder;
  renderscale::Decision decision{};  ///< the caller's last, kept so that its vectors aren't allocated each time
};

namespace renderscale::capi {

static_assert(RENDERSCALE_VK_MISUSE == vulkan::kMisuse);
template <>
inline constexpr VkResult kRefused<VkResult> = RENDERSCALE_VK_MISUSE;
template <>
inline constexpr VkResult kExhausted<VkResult> = VK_ERROR_OUT_OF_HOST_MEMORY;

HANDLE_OF(renderscale_vk_context, vulkan::Context)
HANDLE_OF(renderscale_vk_textures, vulkan::Textures)

inline vulkan::Device unwrap(const renderscale_vk_device& device) {
  return {device.getInstanceProcAddr, device.instance, device.physical, device.handle};
}

static_assert(RENDERSCALE_VK_SAMPLES_SIDE_BY_SIDE == static_cast<int>(vulkan::Samples::SideBySide));
#define REQUIRE_SAMPLES(samples) \
  REQUIRE((samples) <= RENDERSCALE_VK_SAMPLES_SIDE_BY_SIDE, "samples is no way to copy them")

inline VkResult codeOf(const char* function, vulkan::Status status) {
  if (!status) setLastError(function, status.message);
  return status.code;
}

/// Hands a value to `take`, if there is one.
template <class T, class Take>
VkResult codeOf(const char* function, vulkan::Expected<T> expected, Take take) {
  if (expected) take(*expected);
  return codeOf(function, expected.error());
}

}  // namespace renderscale::capi
