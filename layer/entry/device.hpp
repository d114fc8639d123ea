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

  /// The handles for the runtime's Vulkan helpers. Their calls go to the next layer, and not back into this one.
  [[nodiscard]] vulkan::Device handles() const {
    return {nextInstanceFunction, instance.handle, physical, handle, getProcAddr};
  }
  [[nodiscard]] control::DeviceStatus status() const;
  /// Hold this lock during each of the program's calls on a queue. See Scaler::queueMutex.
  [[nodiscard]] std::shared_lock<std::shared_timed_mutex> shareQueue() const {
    return scaler ? std::shared_lock(scaler->queueMutex) : std::shared_lock<std::shared_timed_mutex>();
  }
  /// Call this when the device is created, and whenever the player has changed a setting.
  void applySettings();

  VkDevice handle;
  VkPhysicalDevice physical;
  const Instance& instance;
  PFN_vkGetDeviceProcAddr getProcAddr;  ///< the next layer's
  DeviceFunctions vk;

  std::string name;
  std::string passedThrough;             ///< why there is no scaler
  std::unique_ptr<Scaler> scaler;        ///< null if the device is passed through
  std::unique_ptr<FoldedQueues> folded;  ///< null if the program has the driver's queues, and no stand-ins
  std::optional<PacedDevice> pacing;
  /// Declared last, so that the channel's thread stops reading the other members before they are destroyed.
  std::optional<control::Link> link;
};

/// `handle` is a device, a queue or a command buffer.
inline Device& deviceOf(const void* handle) { return ByLoaderKey<Device>::all().at(handle); }

VKAPI_ATTR VkResult VKAPI_CALL createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                            const VkAllocationCallbacks* allocator, VkDevice* out);
VKAPI_ATTR void VKAPI_CALL destroyDevice(VkDevice handle, const VkAllocationCallbacks* allocator);

// These four return the layer's function with the given canonical name, or null if their group has none.

/// The functions for queues and swapchains that are hooked on every device.
PFN_vkVoidFunction queueFunction(std::string_view name);
/// The functions that are hooked only on a device with FoldedQueues.
PFN_vkVoidFunction foldingFunction(std::string_view name);
/// The functions that are hooked only for the sake of pacing.
PFN_vkVoidFunction pacingFunction(std::string_view name);
/// The functions of the latency extensions that the device has enabled. The driver need not have these extensions.
PFN_vkVoidFunction markerFunction(const Device& device, std::string_view name);

}  // namespace renderscale::layer
