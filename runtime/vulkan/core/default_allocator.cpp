#include "runtime/vulkan/core/default_allocator.hpp"

#include <list>
#include <map>
#include <mutex>

namespace renderscale::vulkan {
namespace {

/// Larger images get an allocation each. A device that allows only 4096 allocations would be full before they ran out.
constexpr VkDeviceSize kLargestShared = 8 << 20;
constexpr VkDeviceSize kLargestBlock = 64 << 20;

VkDeviceSize alignedUp(VkDeviceSize size, VkDeviceSize alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

class Blocks {
public:
  explicit Blocks(const Gpu& gpu) : gpu_(gpu) {}

  VkResult bindImage(VkImage image, Allocation& out) {
    VkMemoryDedicatedRequirements wishes{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &wishes};
    const VkImageMemoryRequirementsInfo2 query{VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, nullptr, image};
    gpu_.vk.vkGetImageMemoryRequirements2(gpu_.device, &query, &needs);
    const bool shares = !wishes.requiresDedicatedAllocation && needs.memoryRequirements.size <= kLargestShared;
    const VkMemoryDedicatedAllocateInfo owner{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, nullptr, image};
    return allocate({needs.memoryRequirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, shares, shares ? nullptr : &owner},
                    out, [&](VkDeviceMemory memory, VkDeviceSize offset) {
                      return gpu_.vk.vkBindImageMemory(gpu_.device, image, memory, offset);
                    });
  }

  VkResult bindBuffer(VkBuffer buffer, bool mapped, Allocation& out) {
    Request request{.flags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    if (mapped) request.flags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    gpu_.vk.vkGetBufferMemoryRequirements(gpu_.device, buffer, &request.needs);
    return allocate(request, out, [&](VkDeviceMemory memory, VkDeviceSize) {
      const VkResult result = gpu_.vk.vkBindBufferMemory(gpu_.device, buffer, memory, 0);
      if (result != VK_SUCCESS || !mapped) return result;
      return gpu_.vk.vkMapMemory(gpu_.device, memory, 0, VK_WHOLE_SIZE, 0, &out.mapped);
    });
  }

  void free(Allocation allocation) {
    const std::scoped_lock lock(mutex_);
    release(*reinterpret_cast<const Range*>(static_cast<uintptr_t>(allocation.handle)));
  }

private:
  struct Request {
    VkMemoryRequirements needs;
    VkMemoryPropertyFlags flags;
    bool shares = false;
    const void* chain = nullptr;
  };
  struct Block;
  struct Range {
    std::list<Block>::iterator block;
    VkDeviceSize offset;
    VkDeviceSize size;
  };
  struct Block {
    Owned<VkDeviceMemory> memory;
    uint32_t type;
    VkDeviceSize size;
    VkDeviceSize unused;
    bool isShared;
    std::map<VkDeviceSize, Range> taken{};  ///< by offset
  };

  template <class Bind>
  VkResult allocate(Request request, Allocation& out, Bind bind) {
    const std::optional<uint32_t> type = typeFor(request);
    if (!type) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    // Linear and optimal images must not share a page of this size.
    request.needs.alignment = std::max(request.needs.alignment, gpu_.limits.bufferImageGranularity);
    const std::scoped_lock lock(mutex_);
    const Range* range = request.shares ? takeFromAny(*type, request.needs) : nullptr;
    if (range == nullptr) {
      if (const VkResult result = addBlock(*type, request); result != VK_SUCCESS) return result;
      range = take(blocks_.begin(), 0, request.needs.size);
    }
    out.handle = reinterpret_cast<uintptr_t>(range);
    const VkResult result = bind(*range->block->memory, range->offset);
    if (result != VK_SUCCESS) release(*range);
    return result;
  }

  [[nodiscard]] std::optional<uint32_t> typeFor(const Request& request) const {
    for (uint32_t type = 0; type < gpu_.memory.memoryTypeCount; ++type) {
      const auto [flags, heap] = gpu_.memory.memoryTypes[type];
      if ((request.needs.memoryTypeBits >> type & 1U) != 0 && (flags & request.flags) == request.flags &&
          request.needs.size <= gpu_.memory.memoryHeaps[heap].size) {
        return type;
      }
    }
    return std::nullopt;
  }

  /// Each new shared block is as large as all earlier ones together. So a few images take little memory, and many
  /// images take few blocks.
  VkResult addBlock(uint32_t type, const Request& request) {
    const VkDeviceSize exact = request.needs.size;
    VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, request.chain,
                              request.shares ? std::clamp(sharedBytes_, exact, kLargestBlock) : exact, type};
    VkDeviceMemory handle = VK_NULL_HANDLE;
    VkResult result = gpu_.vk.vkAllocateMemory(gpu_.device, &info, nullptr, &handle);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && std::exchange(info.allocationSize, exact) != exact)
      result = gpu_.vk.vkAllocateMemory(gpu_.device, &info, nullptr, &handle);
    if (result != VK_SUCCESS) return result;
    gpu_.name(VK_OBJECT_TYPE_DEVICE_MEMORY, handle, request.shares ? "renderscale small images" : "renderscale");
    const VkDeviceSize size = info.allocationSize;
    blocks_.push_front({{gpu_.device, handle, gpu_.vk.vkFreeMemory}, type, size, size, request.shares});
    if (request.shares) sharedBytes_ += size;
    return VK_SUCCESS;
  }

  /// Takes the last gap that fits, so that filling a new block needs no search.
  const Range* takeFromAny(uint32_t type, const VkMemoryRequirements& needs) {
    for (auto block = blocks_.begin(); block != blocks_.end(); ++block) {
      if (!block->isShared || block->type != type || block->unused < needs.size) continue;
      VkDeviceSize end = block->size;
      for (auto before = block->taken.rbegin(); before != block->taken.rend(); end = before++->first) {
        const VkDeviceSize start = alignedUp(before->first + before->second.size, needs.alignment);
        if (start + needs.size <= end) return take(block, start, needs.size);
      }
      if (needs.size <= end) return take(block, 0, needs.size);
    }
    return nullptr;
  }

  static const Range* take(std::list<Block>::iterator block, VkDeviceSize offset, VkDeviceSize size) {
    const Range& range = block->taken[offset] = {block, offset, size};
    block->unused -= size;
    return &range;
  }

  void release(Range range) {
    Block& block = *range.block;
    block.taken.erase(range.offset);
    block.unused += range.size;
    if (!block.taken.empty()) return;
    if (block.isShared) sharedBytes_ -= block.size;
    blocks_.erase(range.block);
  }

  const Gpu& gpu_;
  std::mutex mutex_;
  std::list<Block> blocks_;
  VkDeviceSize sharedBytes_ = 0;
};

}  // namespace

Allocator defaultAllocator(const Gpu& gpu) {
  const auto blocks = std::make_shared<Blocks>(gpu);
  return {std::bind_front(&Blocks::bindImage, blocks), std::bind_front(&Blocks::bindBuffer, blocks),
          std::bind_front(&Blocks::free, blocks)};
}

}  // namespace renderscale::vulkan
