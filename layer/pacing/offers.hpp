// The extensions that the layer offers for pacing on any driver, and the driver's extensions that it enables for its
// own use.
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

/// What pacing can use on one device, and what it has to emulate.
struct PacingFeatures {
  // Features that are enabled in the driver.
  bool presentWait = false;
  bool presentWait2 = false;
  /// The program has enabled present ids. The layer then adds none, since the program's next id might be lower.
  bool programHasIds = false;

  // Extensions that the layer handles itself, and hides from the driver.
  bool antiLag = false;
  bool lowLatency = false;
  bool driverLacksIds = false;
};

/// Adds the extensions that the layer implements to the driver's list.
void offerPacing(std::vector<VkExtensionProperties>& extensions);
void getFeaturesWithPacing(const InstanceFunctions& vk, VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* out);
VkResult getCapabilitiesWithPacing(const InstanceFunctions& vk, VkPhysicalDevice physical,
                                   const VkPhysicalDeviceSurfaceInfo2KHR* info, VkSurfaceCapabilities2KHR* out);

/// Edits `info` for the driver: removes the extensions that the layer implements, and adds present wait if the driver
/// has it.
PacingFeatures enablePacing(const InstanceFunctions& vk, VkPhysicalDevice physical, VkDeviceCreateInfo& info,
                            Arena& arena);

/// Calls the next layer's vkCreateDevice with the info that enablePacing() has made.
VkResult createPacedDevice(PFN_vkCreateDevice create, const PacingFeatures& features, VkPhysicalDevice physical,
                           VkDeviceCreateInfo info, const VkAllocationCallbacks* allocator, VkDevice* out);

/// Removes the T from a pNext chain, by copying the structures before it. The program's own structures stay as they
/// are. The T stays in the chain if an unknown structure comes before it.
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
