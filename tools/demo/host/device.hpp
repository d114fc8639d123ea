// Opens the best Vulkan device that can run the demo.
#pragma once

#include "host/gpu.hpp"

namespace renderscale::demo {

/// What a window asks of the device.
struct WindowSupport {
  std::span<const char* const> instanceExtensions;
  std::function<bool(VkInstance, VkPhysicalDevice, uint32_t queueFamily)> canPresent;
};

class Device {
public:
  /// If there is no such device, the error says what to install.
  explicit Device(const std::optional<WindowSupport>& window);

  [[nodiscard]] const DeviceHandles& handles() const { return handles_; }

private:
  void choose(const std::optional<WindowSupport>& window);
  void open(bool presents);

  Owned<VkInstance> instance_;
  Owned<VkDevice> device_;
  DeviceHandles handles_;
};

}  // namespace renderscale::demo
