// Fills a pass's scale tables. It writes and binds them only if they differ from the last ones.
#pragma once

#include "runtime/vulkan/commands/table_inputs.hpp"
#include "runtime/vulkan/commands/table_memory.hpp"

namespace renderscale::vulkan {

class TableBinder {
public:
  TableBinder(Core& core, TableMemory& memory) : core_(core), memory_(memory) {}

  /// Writes the tables into memory, and records no command.
  Status write(const Pass& pass, const Decision& decision, TableEntry target, TableUse use = TableUse::OnlyRead);
  /// Binds the tables that were last written.
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point, PipelineLayout layout);
  /// Does write() and bind() for a draw.
  Status bindForDraw(VkCommandBuffer commands, PipelineLayout layout, const Pass& pass, const Decision& decision);
  /// Whether bindForDraw() would change nothing. It errs on the side of false.
  [[nodiscard]] bool isBoundForDraw(PipelineLayout layout, const Pass& pass, const Decision& decision) const {
    return layout.handle == boundLayout_ && lastDraw_.areSame(pass, decision);
  }
  /// Where the first table in a buffer was written; null if there is none.
  [[nodiscard]] BufferSlice firstSlice() const;
  /// Call it when the command buffer's state, or the written tables, can no longer be trusted.
  void forget() {
    isWritten_ = false;
    lastDraw_.forget();
    ++revision_;
  }
  [[nodiscard]] const uint64_t& revision() const { return revision_; }

private:
  /// A shader's table, and the index of its first entry in the numbering that is described below.
  struct Reader {
    std::optional<Table> table;
    size_t first = 0;
  };

  void layOut(const Pass& pass);
  void listEntries(const Pass& pass, const Decision& decision, TableEntry target);
  Status store(const Pass& pass, TableUse use);
  Expected<const TableLayouts::Layout*> layoutFor(const Pass& pass);

  Core& core_;
  TableMemory& memory_;
  std::vector<const TableLayouts::Layout*> layouts_;  ///< those seen so far, found without the shared lock

  // Where the tables are. The entries of all tables share one numbering: first come those in the buffer, including any
  // padding for alignment, and then those in the push constants.
  std::vector<Reader> readers_;  ///< one for each shader of the last pass
  std::vector<Table> tables_;
  std::vector<Table> nextTables_;
  std::vector<size_t> firsts_;  ///< the index of the first entry of each of tables_
  uint32_t bufferBytes_ = 0;
  std::vector<TableEntry> pushed_;

  // What was written.
  bool isWritten_ = false;
  std::vector<SparseEntry> entries_;
  std::vector<SparseEntry> nextEntries_;
  TableInputs lastDraw_;
  TableMemory::Stored stored_;
  uint32_t setIndex_ = 0;
  std::vector<uint32_t> offsets_;

  uint64_t revision_ = 1;
  VkPipelineLayout boundLayout_ = VK_NULL_HANDLE;
  VkPipelineBindPoint boundPoint_ = VK_PIPELINE_BIND_POINT_GRAPHICS;
};

}  // namespace renderscale::vulkan
