// Mapped memory for one thread's scale tables. Short tables are appended to a block, which is reused once its frames
// have finished. A long table gets a block to itself and stays there for the next pass that needs it. When it changes,
// only the entries that differ are written.
#pragma once

#include <list>

#include "runtime/vulkan/core/core.hpp"

namespace renderscale::vulkan {

/// An entry that is not the default.
struct SparseEntry {
  size_t index;
  TableEntry value;

  friend bool operator==(const SparseEntry&, const SparseEntry&) = default;
};

enum class TableUse : uint8_t {
  OnlyRead,
  WrittenByGpu,  ///< in an entry that is listed, so no other pass may share it
};

class TableMemory {
public:
  struct Stored {
    VkBuffer buffer = VK_NULL_HANDLE;
    uint32_t offset = 0;
    VkDescriptorSet set = VK_NULL_HANDLE;  ///< whose dynamic bindings all point at the buffer
  };

  explicit TableMemory(Core& core);
  TableMemory(const TableMemory&) = delete;
  TableMemory& operator=(const TableMemory&) = delete;
  ~TableMemory();

  [[nodiscard]] uint32_t aligned(uint32_t bytes) const { return (bytes + alignment_ - 1) & ~(alignment_ - 1); }
  /// Stores a table of this many bytes, which must be aligned. It holds default entries, except for those of `entries`
  /// that lie within it.
  Expected<Stored> store(uint32_t bytes, std::span<const SparseEntry> entries, const TableLayouts::Layout& layout,
                         TableUse use);
  Expected<VkDescriptorBufferInfo> copy(std::span<const TableEntry> table);
  void freeIdle();

private:
  struct Block {
    Resource<VkBuffer> buffer;
    uint32_t capacity = 0;
    uint32_t used = 0;
    uint64_t lastUsed = 0;
    std::vector<std::pair<const TableLayouts::Layout*, DescriptorSet>> sets;
    std::vector<SparseEntry> entries;  ///< of a long table
    TableUse use = TableUse::OnlyRead;

    [[nodiscard]] std::span<TableEntry> at(uint32_t offset, uint32_t bytes) const;
  };

  /// Moves a block whose frames have finished to the front of the list, or puts a new one there.
  Status takeBlock(std::list<Block>& blocks, uint32_t bytes) const;
  /// Both move the table's block to the front of its list, and return the table's offset in it.
  Expected<uint32_t> append(uint32_t bytes);
  Expected<uint32_t> storeLong(uint32_t bytes, std::span<const SparseEntry> entries, TableUse use);
  Expected<VkDescriptorSet> setOf(Block& block, const TableLayouts::Layout& layout) const;

  Core& core_;
  uint32_t alignment_;
  std::list<Block> short_;  ///< the most recently used first
  std::list<Block> long_;   ///< the same
};

/// Writes the entries into the table, leaving out any that lie past its end.
void writeOver(std::span<TableEntry> table, std::span<const SparseEntry> entries, size_t firstIndex = 0);

}  // namespace renderscale::vulkan
