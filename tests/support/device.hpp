// The Vulkan device that all tests and benchmarks run on. Failures throw std::runtime_error.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include <vulkan/vulkan_core.h>

#include <renderscale/vulkan/device.hpp>

namespace renderscale::test {

/// A Vulkan handle that its last copy destroys. It must not outlive its Device.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Throws unless the result is VK_SUCCESS.
void check(VkResult result);

/// Makes all earlier commands finish, and their writes visible to later ones and to the CPU.
void barrier(VkCommandBuffer commands);

/// Setting RENDERSCALE_NO_VALIDATION in the environment turns any into Off, for machines without the layer.
enum class Validation : uint8_t { Off, On, Synchronization };

using Recorder = std::function<void(VkCommandBuffer)>;

/// Records between two timestamps, in the first two queries of the pool.
void recordTimed(VkCommandBuffer commands, VkQueryPool timestamps, const Recorder& record);

struct Extensions {
  std::vector<const char*> instance{};
  std::vector<const char*> device{};
  void* features = nullptr;  ///< a chain of the device extensions' features, which are enabled where offered
};

/// A Vulkan 1.3 device, a real GPU if there is one, with every core feature that it offers.
class Device {
public:
  explicit Device(Validation validation, const Extensions& extensions = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() = default;

  [[nodiscard]] VkInstance instance() const { return instance_.get(); }
  [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
  [[nodiscard]] VkDevice handle() const { return device_.get(); }
  [[nodiscard]] VkQueue queue() const { return queue_; }
  [[nodiscard]] uint32_t queueFamily() const { return queueFamily_; }
  [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
  [[nodiscard]] bool validates() const { return messenger_ != nullptr; }
  /// As a host hands it to the library.
  [[nodiscard]] vulkan::Device host() const { return {vkGetInstanceProcAddr, instance(), physical(), handle()}; }

  /// Throws if the validation layer has said anything since the last call.
  void throwOnMessages() const;
  /// Records, submits, waits, and throws on messages.
  void submit(const Recorder& record);
  /// Like submit(), and returns the seconds that the commands took by the GPU's timestamps.
  double time(const Recorder& record);

  // The parts of those two, for work that must not be waited for.
  [[nodiscard]] Owned<VkCommandPool> commandPool() const;
  [[nodiscard]] VkCommandBuffer beginIn(VkCommandPool pool) const;
  [[nodiscard]] VkCommandBuffer recordIn(VkCommandPool pool, const Recorder& record) const;
  [[nodiscard]] Owned<VkQueryPool> timestampPool() const;

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  [[nodiscard]] Owned<Handle> own(Handle object, Destroy<Handle> destroy) const {
    return {object, [device = handle(), destroy](Handle owned) { destroy(device, owned, nullptr); }};
  }

  /// For example, create(vkCreateSampler, vkDestroySampler, {.sType = ...}).
  template <class Info, class Handle>
  [[nodiscard]] Owned<Handle> create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                                     Destroy<Handle> destroy, const std::type_identity_t<Info>& info) const {
    Handle object = VK_NULL_HANDLE;
    check(make(handle(), &info, nullptr, &object));
    return own(object, destroy);
  }

  [[nodiscard]] Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const;

private:
  void createInstance(Validation validation, std::vector<const char*> extensions);
  void createDevice(const Extensions& extensions);

  mutable std::string messages_;
  Owned<VkInstance> instance_;
  Owned<VkDebugUtilsMessengerEXT> messenger_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  Owned<VkDevice> device_;
  uint32_t queueFamily_ = 0;
  VkQueue queue_ = VK_NULL_HANDLE;
};

/// The validating device that the tests of one process share.
Device& testDevice();

}  // namespace renderscale::test
