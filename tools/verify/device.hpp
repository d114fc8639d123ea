// The machine's Vulkan device. The Vulkan loader is opened at run time, so the other commands work without one.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/vulkan/functions.hpp"

// The Vulkan functions that verify calls: those that the runtime uses, and further ones, since it makes its own device.
#define RENDERSCALE_HOST_FUNCTIONS(X)         \
  X(vkAllocateCommandBuffers)                 \
  X(vkBeginCommandBuffer)                     \
  X(vkCmdBindVertexBuffers)                   \
  X(vkCreateBufferView)                       \
  X(vkCreateCommandPool)                      \
  X(vkCreateDevice)                           \
  X(vkDestroyBufferView)                      \
  X(vkDestroyCommandPool)                     \
  X(vkDestroyDevice)                          \
  X(vkDestroyInstance)                        \
  X(vkEndCommandBuffer)                       \
  X(vkEnumeratePhysicalDevices)               \
  X(vkGetDeviceQueue)                         \
  X(vkGetImageMemoryRequirements)             \
  X(vkGetPhysicalDeviceFeatures2)             \
  X(vkGetPhysicalDeviceProperties2)           \
  X(vkGetPhysicalDeviceQueueFamilyProperties) \
  RENDERSCALE_INSTANCE_FUNCTIONS(X)           \
  RENDERSCALE_DEVICE_FUNCTIONS(X)

namespace renderscale::verify {

/// The device's features and properties. All of the features are switched on.
struct Abilities {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceFloatControlsProperties floats{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
};

class Device {
public:
  /// Opens a device whose name holds `wanted`, and prefers one on the CPU. Throws, with advice, if there is none.
  explicit Device(const std::string& wanted);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  /// Throws Unrunnable unless the call succeeded.
  void check(VkResult result);
  /// After a hang or a fault of the GPU, only a new device can go on.
  [[nodiscard]] bool isLost() const { return lost_; }

  /// Throws Unrunnable unless the format has these features, for images or else for texel buffers.
  void requireFormat(VkFormat format, VkFormatFeatureFlags features, bool forBuffers = false) const;
  void requireSamples(VkFormat format, VkImageUsageFlags usage, VkSampleCountFlagBits samples) const;
  [[nodiscard]] uint32_t memoryType(uint32_t allowed, VkMemoryPropertyFlags flags) const;

#define RENDERSCALE_DECLARE(name) PFN_##name name = nullptr;
  RENDERSCALE_HOST_FUNCTIONS(RENDERSCALE_DECLARE)
#undef RENDERSCALE_DECLARE

  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  uint32_t queueFamily = 0;
  VkPhysicalDeviceProperties properties{};
  Abilities abilities;

private:
  void createInstance();
  void pick(const std::string& wanted);
  void createDevice();

  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  bool lost_ = false;
};

/// Owns Vulkan objects, and destroys them in reverse order.
class Objects {
public:
  explicit Objects(Device& owner) : device(owner) {}
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects() {
    for (; !destroyers_.empty(); destroyers_.pop_back()) destroyers_.back()();
  }

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  Handle own(Handle object, Destroy<Handle> destroy) {
    destroyers_.emplace_back([=, handle = device.handle] { destroy(handle, object, nullptr); });
    return object;
  }

  template <class Info, class Handle>
  Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), Destroy<Handle> destroy,
                const std::type_identity_t<Info>& info) {
    Handle object = VK_NULL_HANDLE;
    device.check(make(device.handle, &info, nullptr, &object));
    return own(object, destroy);
  }

  Device& device;

private:
  std::vector<std::function<void()>> destroyers_;
};

}  // namespace renderscale::verify
