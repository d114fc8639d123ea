// Mapped memory for one thread's scale tables. Short ones are appended to a block, which is reused once its frames have
// finished. A long one has a block to itself, where it stays for the next pass that needs the same, and of which only
// the entries that differ are ever written again.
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
  /// This many aligned bytes of default entries, and over them those of `entries` that lie within.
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

  /// Puts first a block whose frames have finished, or a new one.
  Status takeBlock(std::list<Block>& blocks, uint32_t bytes) const;
  /// Both put the table's block first, and return the offset.
  Expected<uint32_t> append(uint32_t bytes);
  Expected<uint32_t> storeLong(uint32_t bytes, std::span<const SparseEntry> entries, TableUse use);
  Expected<VkDescriptorSet> setOf(Block& block, const TableLayouts::Layout& layout) const;

  Core& core_;
  uint32_t alignment_;
  std::list<Block> short_;  ///< the most recently used first
  std::list<Block> long_;   ///< the same
};

/// Leaves out what lies past its end.
void writeOver(std::span<TableEntry> table, std::span<const SparseEntry> entries, size_t firstIndex = 0);

}  // namespace renderscale::vulkan
