#include "runtime/vulkan/commands/table_memory.hpp"

#include <cstring>

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kBlockBytes = 1 << 19;
constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                      VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

}  // namespace

TableMemory::TableMemory(Core& core)
    : core_(core),
      alignment_(static_cast<uint32_t>(std::max(core.gpu.limits.minUniformBufferOffsetAlignment,
                                                core.gpu.limits.minStorageBufferOffsetAlignment))) {}

TableMemory::~TableMemory() { core_.timeline.retire(std::move(blocks_)); }

Status TableMemory::reserve(uint32_t bytes) {
  if (blocks_.empty() || blocks_[current_].capacity - blocks_[current_].used < bytes) {
    RENDERSCALE_TRY(findBlock(bytes));
  }
  blocks_[current_].lastUsed = core_.timeline.current();
  return {};
}

Status TableMemory::findBlock(uint32_t bytes) {
  auto found = std::ranges::find_if(blocks_, [&](const Block& block) {
    return block.capacity >= bytes && core_.timeline.hasFinished(block.lastUsed);
  });
  if (found == blocks_.end()) {
    Block block{.capacity = std::max(bytes, kBlockBytes)};
    // The range of a uniform descriptor reaches past the last table.
    RENDERSCALE_TRY(
        core_.gpu.createBuffer(block.buffer, block.capacity + TableLayouts::kMaxUniformRange, kUsage, /*mapped=*/true));
    found = blocks_.insert(found, std::move(block));
  }
  found->used = 0;
  current_ = static_cast<size_t>(found - blocks_.begin());
  return {};
}

uint32_t TableMemory::append(std::span<const TableEntry> table) {
  Block& block = blocks_[current_];
  std::memcpy(static_cast<std::byte*>(block.buffer.memory->mapped) + block.used, table.data(), table.size_bytes());
  return std::exchange(block.used, block.used + aligned(static_cast<uint32_t>(table.size_bytes())));
}

Expected<VkDescriptorSet> TableMemory::set(const TableLayouts::Layout& layout) {
  auto& sets = blocks_[current_].sets;
  for (const auto& [known, set] : sets) {
    if (known == &layout) return set.handle;
  }
  DescriptorSet set;
  RENDERSCALE_TRY(core_.gpu.createSet(set, layout.descriptors));
  for (size_t i = 0; i < layout.ranges.size(); ++i) {
    const VkDescriptorBufferInfo range{buffer(), 0, layout.ranges[i]};
    core_.gpu.writeDescriptor(set, layout.descriptors.bindings[i], &range);
  }
  return sets.emplace_back(&layout, std::move(set)).second.handle;
}

}  // namespace renderscale::vulkan
