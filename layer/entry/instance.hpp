// Instances, and what the program is told about its physical devices.
#pragma once

#include <shared_mutex>

#include "layer/objects/command_buffers.hpp"

namespace renderscale::layer {

/// Finds the layer's Instance or Device for a dispatchable handle. The key is the loader's dispatch pointer, with which
/// every such handle starts. A device shares its key with its queues and command buffers, and an instance with its
/// physical devices.
template <class T>
class ByLoaderKey {
public:
  /// The map is never destroyed, since the program's threads may still call Vulkan while the process exits.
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
  /// Whether `extensions` has one that the driver lacks, and that the loader accepted only for our manifest's sake.
  [[nodiscard]] bool lacksHidden(VkPhysicalDevice physical, std::span<const char* const> extensions) const;

  VkInstance handle;
  PFN_vkGetInstanceProcAddr getProcAddr;  ///< the next layer's
  InstanceFunctions vk{handle, getProcAddr};
};

/// `handle` is an instance or a physical device.
inline Instance& instanceOf(const void* handle) { return ByLoaderKey<Instance>::all().at(handle); }

/// A vkGetInstanceProcAddr that answers with the next layer's functions, as saved when the instance was created. Asking
/// the next layer later is unsafe: the loader's end of the chain then returns the top layer's functions, and can crash
/// on other names while a device is being created.
inline VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL nextInstanceFunction(VkInstance instance, const char* name) {
  return functionIn(instanceOf(instance).vk, name);
}

/// Returns this layer's link in the loader's list of layers, and advances the list for the next layer. `Info` is the
/// loader's structure in `chain` whose sType is `type`.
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
