// Every device that the program makes, whether it is scaled or only passed through.
#pragma once

#include "layer/entry/folded_queues.hpp"
#include "layer/entry/instance.hpp"
#include "layer/pacing/paced_device.hpp"
#include "layer/replay/scaler.hpp"

namespace renderscale::layer {

struct Device {
  Device(VkDevice device, VkPhysicalDevice of, PFN_vkGetDeviceProcAddr next)
      : handle(device), physical(of), instance(instanceOf(of)), getProcAddr(next), vk(device, next) {}

  /// For the runtime's helpers, which then call the next layer.
  [[nodiscard]] vulkan::Device handles() const {
    return {nextInstanceFunction, instance.handle, physical, handle, getProcAddr};
  }
  [[nodiscard]] control::DeviceStatus status() const;
  /// For the length of each of the program's calls on a queue.
  [[nodiscard]] std::shared_lock<std::shared_timed_mutex> shareQueue() const {
    return scaler ? std::shared_lock(scaler->queueMutex) : std::shared_lock<std::shared_timed_mutex>();
  }
  /// At the start, and whenever the player has changed one.
  void applySettings();

  VkDevice handle;
  VkPhysicalDevice physical;
  const Instance& instance;
  PFN_vkGetDeviceProcAddr getProcAddr;  ///< the next layer's
  DeviceFunctions vk;

  std::string name;
  std::string passedThrough;             ///< why there is no scaler
  std::unique_ptr<Scaler> scaler;        ///< may be null
  std::unique_ptr<FoldedQueues> folded;  ///< null if the program has the real queues
  std::optional<PacedDevice> pacing;
  std::optional<control::Link> link;  ///< last, since its thread reads the rest
};

/// For a device, a queue or a command buffer.
inline Device& deviceOf(const void* handle) { return ByLoaderKey<Device>::all().at(handle); }

VKAPI_ATTR VkResult VKAPI_CALL createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                            const VkAllocationCallbacks* allocator, VkDevice* out);
VKAPI_ATTR void VKAPI_CALL destroyDevice(VkDevice handle, const VkAllocationCallbacks* allocator);

/// The function of this canonical name that every device's queue and swapchains go through; null if there is none.
PFN_vkVoidFunction queueFunction(std::string_view name);
/// Likewise, for a device whose queues are folded.
PFN_vkVoidFunction foldingFunction(std::string_view name);
/// Likewise, the one that pacing alone hooks.
PFN_vkVoidFunction pacingFunction(std::string_view name);
/// Likewise, for the latency extensions that the device has enabled. The driver need not have these.
PFN_vkVoidFunction markerFunction(const Device& device, std::string_view name);

}  // namespace renderscale::layer
