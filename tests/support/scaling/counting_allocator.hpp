// A host's own allocator, which keeps count and can refuse large images, or all past a capacity.
#pragma once

#include <algorithm>
#include <map>

#include <renderscale/vulkan/context.hpp>

#include "support/device.hpp"

namespace renderscale::test {

class CountingAllocator {
public:
  explicit CountingAllocator(const Device& device) : device_(device) {}

  vulkan::Allocator functions() {
    return {[this](VkImage image, vulkan::Allocation& out) {
              VkMemoryRequirements needs;
              vkGetImageMemoryRequirements(device_.handle(), image, &needs);
              if (needs.size > largestImage || bytes + needs.size > capacity) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
              return vkBindImageMemory(device_.handle(), image, allocate(needs, /*mapped=*/false, out), 0);
            },
            [this](VkBuffer buffer, bool mapped, vulkan::Allocation& out) {
              VkMemoryRequirements needs;
              vkGetBufferMemoryRequirements(device_.handle(), buffer, &needs);
              if (bytes + needs.size > capacity) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
              return vkBindBufferMemory(device_.handle(), buffer, allocate(needs, mapped, out), 0);
            },
            [this](vulkan::Allocation allocation) { bytes -= blocks_.extract(allocation.handle).mapped().bytes; }};
  }

  [[nodiscard]] VkDeviceSize mappedBytes() const {
    VkDeviceSize sum = 0;
    for (const auto& [handle, block] : blocks_) sum += block.isMapped ? block.bytes : 0;
    return sum;
  }

  VkDeviceSize largestImage = UINT64_MAX;
  VkDeviceSize capacity = UINT64_MAX;
  VkDeviceSize bytes = 0;
  VkDeviceSize peak = 0;

private:
  struct Block {
    Owned<VkDeviceMemory> memory;
    VkDeviceSize bytes = 0;
    bool isMapped = false;
  };

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, bool mapped, vulkan::Allocation& out) {
    const auto memory =
        device_.allocate(needs, mapped ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (mapped) check(vkMapMemory(device_.handle(), memory.get(), 0, VK_WHOLE_SIZE, 0, &out.mapped));
    out.handle = ++lastHandle_;
    blocks_[out.handle] = {memory, needs.size, mapped};
    peak = std::max(peak, bytes += needs.size);
    return memory.get();
  }

  const Device& device_;
  std::map<uint64_t, Block> blocks_;
  uint64_t lastHandle_ = 0;
};

}  // namespace renderscale::test
