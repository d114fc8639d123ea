// What all parts of the layer share for one scaled device.
#pragma once

#include <bit>
#include <mutex>
#include <unordered_map>

#include <renderscale/game_rules.hpp>
#include <renderscale/vulkan/context.hpp>

#include "layer/control/settings.hpp"
#include "layer/vulkan/api.hpp"

namespace renderscale::layer {

/// Builds the key of a cache. With 64 well-mixed bits a collision is so unlikely that caches compare only the hash.
struct Hash {
  template <class... Values>
  Hash& add(const Values&... values) {
    (addBytes(values), ...);
    return *this;
  }

  uint64_t value = 0;

private:
  /// T must have no padding, since padding bytes could make equal values hash differently.
  template <class T>
  void addBytes(const T& one) {
    std::array<uint64_t, (sizeof(T) + 7) / 8> words{};
    std::memcpy(words.data(), &one, sizeof(T));
    for (const uint64_t word : words) {
      value = (std::rotl(value, 23) ^ word ^ 0x9E3779B97F4A7C15) * 0xD6E8FEB86659FD93;
      value ^= value >> 32;
    }
  }
};

/// Maps the handles of one kind of the program's objects to what the layer knows about each.
template <class Handle, class T>
struct Known : std::unordered_map<Handle, std::shared_ptr<T>> {
  [[nodiscard]] T* get(Handle handle) const { return share(handle).get(); }
  [[nodiscard]] const std::shared_ptr<T>& share(Handle handle) const {
    static constinit const std::shared_ptr<T> kNone;
    const auto found = this->find(handle);
    return found != this->end() ? found->second : kNone;
  }
  std::shared_ptr<T> take(Handle handle) {
    auto node = this->extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }
};

template <class Handle>
using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

/// Owns a Vulkan object. The destructor has the object destroyed later, once the GPU has finished with it.
template <class Handle>
class Owned {
public:
  Owned() = default;
  Owned(vulkan::Context& context, VkDevice device, Handle handle, Destroy<Handle> destroy)
      : context_(&context), device_(device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (handle_ == VK_NULL_HANDLE) return;
    context_->retire([device = device_, handle = handle_, destroy = destroy_] { destroy(device, handle, nullptr); });
  }

  explicit operator bool() const { return handle_ != VK_NULL_HANDLE; }
  const Handle& operator*() const { return handle_; }

private:
  vulkan::Context* context_ = nullptr;
  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy<Handle> destroy_ = nullptr;
};

/// The family of the one real queue, which does the work of all the program's queues.
inline constexpr uint32_t kQueueFamily = 0;

/// Makes sure that a resource with concurrent sharing lists the real queue's family, since all work runs there. `info`
/// is the create info of a buffer, an image or a swapchain.
template <class Info>
void shareWithRealQueue(Info& info, VkSharingMode mode, Arena& arena) {
  if (mode != VK_SHARING_MODE_CONCURRENT) return;
  const std::span given(info.pQueueFamilyIndices, info.queueFamilyIndexCount);
  if (given.empty() || std::ranges::count(given, kQueueFamily) != 0) return;
  uint32_t* families = arena.copy(given.data(), given.size());
  families[0] = kQueueFamily;
  info.pQueueFamilyIndices = families;
}

struct Gpu {
  Gpu(const vulkan::Device& handles, const InstanceFunctions& instanceFunctions, const DeviceFunctions& functions,
      vulkan::Context&& made)
      : physical(handles.physical),
        device(handles.handle),
        instanceVk(instanceFunctions),
        vk(functions),
        context(std::move(made)),
        policy(context.policyOptions()) {
    VkPhysicalDeviceProperties properties;
    instanceVk.vkGetPhysicalDeviceProperties(physical, &properties);
    limits = properties.limits;
    instanceVk.vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  }

  template <class Handle, class Create, class Info>
  VkResult create(Owned<Handle>& out, Create function, Destroy<Handle> destroy, const Info& info) {
    const Info withType = typed(info);
    Handle handle = VK_NULL_HANDLE;
    const VkResult result = function(device, &withType, nullptr, &handle);
    if (result == VK_SUCCESS) out = {context, device, handle, destroy};
    return result;
  }

  /// Allocates memory of a type with the `needed` flags, device-local if possible. Returns the index of the memory's
  /// heap, or nothing if the allocation fails.
  std::optional<uint32_t> allocate(Owned<VkDeviceMemory>& out, const VkMemoryRequirements& needs,
                                   VkMemoryPropertyFlags needed, const void* chain = nullptr) {
    for (const VkMemoryPropertyFlags flags : {needed | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, needed}) {
      for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1) == 0 || (memory.memoryTypes[type].propertyFlags & flags) != flags)
          continue;
        const VkMemoryAllocateInfo info{.pNext = chain, .allocationSize = needs.size, .memoryTypeIndex = type};
        if (create(out, vk.vkAllocateMemory, vk.vkFreeMemory, info) == VK_SUCCESS)
          return memory.memoryTypes[type].heapIndex;
        break;
      }
    }
    return {};
  }

  [[nodiscard]] bool hasFinished(uint64_t which) const { return which < firstUnfinished; }

  VkPhysicalDevice physical;
  VkDevice device;
  const InstanceFunctions& instanceVk;
  const DeviceFunctions& vk;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory{};
  bool hasLargePoints = false;
  bool hasFormatLists = false;
  vulkan::Context context;

  /// "The lock" of the device. It guards the members below, and the state of all other parts unless they say otherwise.
  /// It is not held while the driver compiles, submits or presents.
  std::mutex mutex;
  Policy policy;
  GameRules rules;
  bool hasHadRules = false;
  /// The driver has refused a view or a framebuffer that a replay can't do without. Nothing is submitted from then on.
  bool isLost = false;
  control::Settings settings;
  uint32_t submittingFamily = kQueueFamily;  ///< during a replay, the family of the queue that the program named
  uint64_t frame = 0;
  uint64_t submission = 1;  ///< the number of the submission that is being recorded, or else of the next
  uint64_t firstUnfinished = 1;
  uint64_t lastId = 0;  ///< unlike Vulkan's handles, an id is never used twice
};

}  // namespace renderscale::layer
