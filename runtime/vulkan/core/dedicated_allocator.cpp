#include "runtime/vulkan/core/dedicated_allocator.hpp"

#include <bit>

namespace renderscale::vulkan {
namespace {

void release(const Gpu& gpu, Allocation allocation) {
  gpu.vk.vkFreeMemory(gpu.device, std::bit_cast<VkDeviceMemory>(allocation.handle), nullptr);
}

/// `bind` finishes the job, and the memory is freed if it fails.
template <class Bind>
VkResult allocate(const Gpu& gpu, const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags, Allocation& out,
                  Bind bind) {
  for (uint32_t type = 0; type < gpu.memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1U) == 0 || (gpu.memory.memoryTypes[type].propertyFlags & flags) != flags)
      continue;
    if (needs.size > gpu.memory.memoryHeaps[gpu.memory.memoryTypes[type].heapIndex].size) continue;
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkResult result = gpu.vk.vkAllocateMemory(gpu.device, &info, nullptr, &memory);
    if (result != VK_SUCCESS) return result;
    out.handle = std::bit_cast<uint64_t>(memory);
    result = bind(memory);
    if (result != VK_SUCCESS) release(gpu, out);
    return result;
  }
  return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

VkResult bindImage(const Gpu& gpu, VkImage image, Allocation& out) {
  VkMemoryRequirements needs;
  gpu.vk.vkGetImageMemoryRequirements(gpu.device, image, &needs);
  return allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, out,
                  [&](VkDeviceMemory memory) { return gpu.vk.vkBindImageMemory(gpu.device, image, memory, 0); });
}

VkResult bindBuffer(const Gpu& gpu, VkBuffer buffer, bool mapped, Allocation& out) {
  VkMemoryRequirements needs;
  gpu.vk.vkGetBufferMemoryRequirements(gpu.device, buffer, &needs);
  const VkMemoryPropertyFlags flags = mapped
                                          ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                          : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  return allocate(gpu, needs, flags, out, [&](VkDeviceMemory memory) {
    const VkResult result = gpu.vk.vkBindBufferMemory(gpu.device, buffer, memory, 0);
    if (result != VK_SUCCESS || !mapped) return result;
    return gpu.vk.vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &out.mapped);
  });
}

}  // namespace

Allocator dedicatedAllocator(const Gpu& gpu) {
  return {[&gpu](VkImage image, Allocation& out) { return bindImage(gpu, image, out); },
          [&gpu](VkBuffer buffer, bool mapped, Allocation& out) { return bindBuffer(gpu, buffer, mapped, out); },
          [&gpu](Allocation allocation) { release(gpu, allocation); }};
}

}  // namespace renderscale::vulkan
