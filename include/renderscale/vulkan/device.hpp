// How the emulator hands over its Vulkan device, and how errors come back.
#pragma once

#include <optional>
#include <utility>

#include <vulkan/vulkan_core.h>

namespace renderscale::vulkan {

/// Your own objects, of Vulkan 1.1 or later. They must outlive everything that is created from them.
struct Device {
  PFN_vkGetInstanceProcAddr getInstanceProcAddr = nullptr;  ///< the library links no loader
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice handle = VK_NULL_HANDLE;
  /// Only a Vulkan layer sets this, to the function of the next layer.
  PFN_vkGetDeviceProcAddr getDeviceProcAddr = nullptr;
};

/// The code that a call returns if it breaks a rule of this library. Such a call has changed no image's content.
inline constexpr VkResult kMisuse = VK_ERROR_VALIDATION_FAILED_EXT;

/// The outcome of a call. It converts to true on success.
struct [[nodiscard]] Status {
  VkResult code = VK_SUCCESS;
  const char* message = "";  ///< what failed; a string literal

  explicit operator bool() const { return code >= VK_SUCCESS; }
};

/// A value, or the error that prevented it.
template <class T>
class [[nodiscard]] Expected {
public:
  Expected(T value) : value_(std::move(value)) {}
  Expected(Status error) : error_(error) {}

  explicit operator bool() const { return value_.has_value(); }
  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T operator*() && { return *std::move(value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  [[nodiscard]] Status error() const { return error_; }

private:
  std::optional<T> value_;
  Status error_;
};

}  // namespace renderscale::vulkan
