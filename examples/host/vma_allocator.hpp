// Gives renderscale its memory from the Vulkan Memory Allocator.
#pragma once

#include <atomic>
#include <cstdio>

#include <vk_mem_alloc.h>
#include <renderscale/vulkan/context.hpp>

#include "plain_vulkan.hpp"

/// It must outlive the context. A real host has a VmaAllocator already, and needs only functions() and what they call.
class Vma {
public:
  explicit Vma(const PlainVulkan& vk) {
    const VmaAllocatorCreateInfo info{.physicalDevice = vk.physical,
                                      .device = vk.device,
                                      .instance = vk.instance,
                                      .vulkanApiVersion = VK_API_VERSION_1_1};
    if (vmaCreateAllocator(&info, &vma_) != VK_SUCCESS) fail("can't create VMA's allocator");
  }
  Vma(const Vma&) = delete;
  Vma& operator=(const Vma&) = delete;
  ~Vma() {
    std::printf("VMA made %d allocations.\n", count_.load());
    vmaDestroyAllocator(vma_);
  }

  renderscale::vulkan::Allocator functions() {
    return {
        .bindImage =
            [this](VkImage image, Allocation& out) {
              return bind(vmaAllocateMemoryForImage, vmaBindImageMemory, image, kOnDevice, out);
            },
        .bindBuffer =
            [this](VkBuffer buffer, bool mapped, Allocation& out) {
              return bind(vmaAllocateMemoryForBuffer, vmaBindBufferMemory, buffer, mapped ? kMapped : kOnDevice, out);
            },
        .free =
            [this](Allocation allocation) { vmaFreeMemory(vma_, reinterpret_cast<VmaAllocation>(allocation.handle)); },
    };
  }

private:
  using Allocation = renderscale::vulkan::Allocation;

  // By flags, since VMA_MEMORY_USAGE_AUTO works only for objects that VMA itself creates.
  static constexpr VmaAllocationCreateInfo kOnDevice{.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  static constexpr VmaAllocationCreateInfo kMapped{
      .flags = VMA_ALLOCATION_CREATE_MAPPED_BIT,
      .requiredFlags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};

  VkResult bind(auto allocate, auto bindMemory, auto object, const VmaAllocationCreateInfo& wanted, Allocation& out) {
    VmaAllocation allocation = nullptr;
    VmaAllocationInfo info{};
    VkResult result = allocate(vma_, object, &wanted, &allocation, &info);
    if (result == VK_SUCCESS) result = bindMemory(vma_, allocation, object);
    if (result != VK_SUCCESS) {
      vmaFreeMemory(vma_, allocation);
      return result;
    }
    out = {.handle = reinterpret_cast<uintptr_t>(allocation), .mapped = info.pMappedData};
    ++count_;
    return VK_SUCCESS;
  }

  VmaAllocator vma_ = nullptr;
  std::atomic<int> count_ = 0;
};
