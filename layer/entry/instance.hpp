// Instances, and what the program is told about its physical devices.
#pragma once

#include <shared_mutex>

#include "layer/objects/command_buffers.hpp"

namespace renderscale::layer {

/// Ours, for each of the loader's. All dispatchable handles of one instance, or of one device, start with the same key.
template <class T>
class ByLoaderKey {
public:
  /// It is never destroyed, since the program's threads may still call as the process ends.
  static ByLoaderKey& all() {
    static auto* const kAll = new ByLoaderKey;
    return *kAll;
  }

  T& at(const void* handle) const {
    const std::shared_lock lock(mutex_);
    return *items_.find(keyOf(handle))->second;
  }
  void add(const void* handle, std::unique_ptr<T> item) {
    const std::scoped_lock lock(mutex_);
    items_[keyOf(handle)] = std::move(item);
  }
  std::unique_ptr<T> take(const void* handle) {
    const std::scoped_lock lock(mutex_);
    return std::move(items_.extract(keyOf(handle)).mapped());
  }

private:
  static void* keyOf(const void* handle) { return *static_cast<void* const*>(handle); }

  mutable std::shared_mutex mutex_;
  std::unordered_map<void*, std::unique_ptr<T>> items_;
};

struct Instance {
  /// Why nothing on this physical device can be scaled; null if it can.
  [[nodiscard]] const char* obstacle(VkPhysicalDevice physical) const;
  /// Whether the driver lacks one of these that the loader has let through for the sake of our manifest.
  [[nodiscard]] bool lacksHidden(VkPhysicalDevice physical, std::span<const char* const> extensions) const;

  VkInstance handle;
  PFN_vkGetInstanceProcAddr getProcAddr;  ///< the next layer's
  InstanceFunctions vk{handle, getProcAddr};
};

/// For an instance or a physical device.
inline Instance& instanceOf(const void* handle) { return ByLoaderKey<Instance>::all().at(handle); }

/// The next layer's instance functions, as they were when the instance was made. After that, the loader's end of the
/// chain answers with the top layer's, and can crash on other names while a device is being made.
inline VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL nextInstanceFunction(VkInstance instance, const char* name) {
  return functionIn(instanceOf(instance).vk, name);
}

/// Takes our link out of the loader's chain of layers. `Info` is the loader's structure of this type.
template <class Info>
auto* takeLink(const void* chain, VkStructureType type) {
  const auto* info = static_cast<const Info*>(chain);
  while (info->sType != type || info->function != VK_LAYER_LINK_INFO) info = static_cast<const Info*>(info->pNext);
  auto*& link = const_cast<Info*>(info)->u.pLayerInfo;
  return std::exchange(link, link->pNext);
}

VKAPI_ATTR VkResult VKAPI_CALL createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                              VkInstance* out);
/// The function of this canonical name that takes an instance or a physical device; null if we leave it alone.
PFN_vkVoidFunction instanceFunction(std::string_view name);

}  // namespace renderscale::layer
