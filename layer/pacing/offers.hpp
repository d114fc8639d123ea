// The extensions that pacing adds to a driver's, and those of the driver's that it enables for itself.
#pragma once

#include <vector>

#include "layer/pacing/latency_types.hpp"
#include "layer/vulkan/api.hpp"

namespace renderscale::layer {

#ifndef VK_AMD_anti_lag
template <>
inline constexpr auto kTypeOf<VkPhysicalDeviceAntiLagFeaturesAMD> =
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ANTI_LAG_FEATURES_AMD;
#endif
#ifndef VK_NV_low_latency2
template <>
inline constexpr auto kTypeOf<VkSwapchainLatencyCreateInfoNV> = VK_STRUCTURE_TYPE_SWAPCHAIN_LATENCY_CREATE_INFO_NV;
template <>
inline constexpr auto kTypeOf<VkLatencySurfaceCapabilitiesNV> = VK_STRUCTURE_TYPE_LATENCY_SURFACE_CAPABILITIES_NV;
#endif

/// Of one device.
struct PacingFeatures {
  // The driver's.
  bool presentWait = false;
  bool presentWait2 = false;
  bool programHasIds = false;  ///< then its presents get none of ours, which its own might fall behind

  // What the program has enabled, and the driver hears nothing of.
  bool antiLag = false;
  bool lowLatency = false;
  bool driverLacksIds = false;
};

/// Adds ours to the driver's extensions.
void offerPacing(std::vector<VkExtensionProperties>& extensions);
void getFeaturesWithPacing(const InstanceFunctions& vk, VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* out);
VkResult getCapabilitiesWithPacing(const InstanceFunctions& vk, VkPhysicalDevice physical,
                                   const VkPhysicalDeviceSurfaceInfo2KHR* info, VkSurfaceCapabilities2KHR* out);

/// Turns the program's wishes for a device into what the driver is asked for.
PacingFeatures enablePacing(const InstanceFunctions& vk, VkPhysicalDevice physical, VkDeviceCreateInfo& info,
                            Arena& arena);

/// Calls the next layer's vkCreateDevice with the info that enablePacing() has made.
VkResult createPacedDevice(PFN_vkCreateDevice create, const PacingFeatures& features, VkPhysicalDevice physical,
                           VkDeviceCreateInfo info, const VkAllocationCallbacks* allocator, VkDevice* out);

/// Replaces the start of a chain by a copy that lacks its T, unless an unknown structure comes before that.
template <class T>
void removeFrom(const void*& chain, Arena& arena) {
  const T* copy = editIn<T>(chain, arena);
  if (copy == nullptr) return;
  VkBaseInStructure head{.pNext = firstLink(chain)};
  VkBaseInStructure* before = &head;
  while (before->pNext != firstLink(copy)) before = const_cast<VkBaseInStructure*>(before->pNext);
  before->pNext = firstLink(copy->pNext);
  chain = head.pNext;
}

}  // namespace renderscale::layer
