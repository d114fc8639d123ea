// Mapped memory for one thread's scale tables. It is only appended to, and reused once its frames have finished.
#pragma once

#include "runtime/vulkan/core/core.hpp"

namespace renderscale::vulkan {

class TableMemory {
public:
  explicit TableMemory(Core& core);
  TableMemory(const TableMemory&) = delete;
  TableMemory& operator=(const TableMemory&) = delete;
  ~TableMemory();

  [[nodiscard]] uint32_t aligned(uint32_t bytes) const { return (bytes + alignment_ - 1) & ~(alignment_ - 1); }
  /// Makes sure that the next appends, of this many aligned bytes in all, fit into one buffer.
  Status reserve(uint32_t bytes);
  /// Returns the offset.
  uint32_t append(std::span<const TableEntry> table);

  [[nodiscard]] VkBuffer buffer() const { return *blocks_[current_].buffer.handle; }
  /// A set whose dynamic bindings all point at that buffer.
  Expected<VkDescriptorSet> set(const TableLayouts::Layout& layout);

private:
  struct Block {
    Resource<VkBuffer> buffer;
    uint32_t capacity = 0;
    uint32_t used = 0;
    uint64_t lastUsed = 0;
    std::vector<std::pair<const TableLayouts::Layout*, DescriptorSet>> sets;
  };

  Status findBlock(uint32_t bytes);

  Core& core_;
  uint32_t alignment_;
  std::vector<Block> blocks_;
  size_t current_ = 0;
};

}  // namespace renderscale::vulkan
