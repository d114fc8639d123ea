// Fills a pass's scale tables, and writes and binds them only where they differ from the last.
#pragma once

#include "runtime/vulkan/commands/table_memory.hpp"

namespace renderscale::vulkan {

class TableBinder {
public:
  TableBinder(Core& core, TableMemory& memory) : core_(core), memory_(memory) {}

  /// Records nothing.
  Status write(const Pass& pass, const Decision& decision, TableEntry target);
  /// Binds what was last written.
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point, PipelineLayout layout);
  /// Where the first table in a buffer was written; null if there is none.
  [[nodiscard]] BufferSlice firstSlice() const;
  /// For when the command buffer's state, or the written tables, can no longer be trusted.
  void forget() {
    isWritten_ = false;
    ++revision_;
  }
  [[nodiscard]] const uint64_t& revision() const { return revision_; }

private:
  /// A shader's table, and where it starts among the entries.
  struct Reader {
    std::optional<Table> table;
    size_t first = 0;
  };
  /// An entry that is not native. Most are, so these are far fewer to compare.
  struct Scaled {
    size_t index;
    Resolution resolution;

    friend bool operator==(const Scaled&, const Scaled&) = default;
  };

  void layOut(const Pass& pass);
  void fill();
  Status store(const Pass& pass);
  Expected<const TableLayouts::Layout*> layoutFor(const Pass& pass);

  Core& core_;
  TableMemory& memory_;
  std::vector<const TableLayouts::Layout*> layouts_;  ///< those seen so far, found without the shared lock
  std::vector<Reader> readers_;                       ///< one for each shader of the last pass
  std::vector<Table> nextTables_;
  std::vector<Scaled> nextScaled_;

  bool isWritten_ = false;
  std::vector<Table> tables_;
  TableEntry target_;
  std::vector<Scaled> scaled_;
  std::vector<TableEntry> entries_;  ///< of one table after the other
  VkBuffer buffer_ = VK_NULL_HANDLE;
  uint32_t setIndex_ = 0;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  std::vector<uint32_t> offsets_;

  uint64_t revision_ = 1;
  VkPipelineLayout boundLayout_ = VK_NULL_HANDLE;
  VkPipelineBindPoint boundPoint_ = VK_PIPELINE_BIND_POINT_GRAPHICS;
};

}  // namespace renderscale::vulkan
