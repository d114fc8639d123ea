// Fills a pass's scale tables, and writes and binds them only where they differ from the last.
#pragma once

#include "runtime/policy/entries.hpp"
#include "runtime/vulkan/commands/table_memory.hpp"

namespace renderscale::vulkan {

class TableBinder {
public:
  TableBinder(Core& core, TableMemory& memory) : core_(core), memory_(memory) {}

  /// These two record nothing.
  Status write(const Pass& pass, const Decision& decision, TableEntry target, TableUse use = TableUse::OnlyRead);
  Status writeForDraw(const Pass& pass, const Decision& decision) {
    return repeatsDraw(pass, decision) ? Status() : writeForNewDraw(pass, decision);
  }
  /// Binds what was last written.
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point, PipelineLayout layout) {
    if (layout.handle != boundLayout_ || point != boundPoint_) bindAgain(commands, point, layout);
  }
  /// Where the first table in a buffer was written; null if there is none.
  [[nodiscard]] BufferSlice firstSlice() const;
  /// For when the command buffer's state, or the written tables, can no longer be trusted.
  void forget() {
    isWritten_ = false;
    isOfDraw_ = false;
    ++revision_;
  }
  [[nodiscard]] const uint64_t& revision() const { return revision_; }

private:
  /// A shader's table, where it starts among the entries of all, and what was last written for it.
  struct Reader {
    std::optional<Table> table;
    size_t first = 0;
    size_t listedEnd = 0;  ///< in listed_
  };

  [[nodiscard]] bool repeatsDraw(const Pass& pass, const Decision& decision);
  [[nodiscard]] bool repeatsArrays(const Pass& pass, const Decision& decision);
  Status writeForNewDraw(const Pass& pass, const Decision& decision);
  void layOut(const Pass& pass);
  void listEntries(const Pass& pass, const Decision& decision, TableEntry target);
  Status store(const Pass& pass, TableUse use);
  Expected<const TableLayouts::Layout*> layoutFor(const Pass& pass);
  void bindAgain(VkCommandBuffer commands, VkPipelineBindPoint point, PipelineLayout layout);

  Core& core_;
  TableMemory& memory_;
  std::vector<const TableLayouts::Layout*> layouts_;  ///< those seen so far, found without the shared lock

  // The tables' places. Their entries are numbered through: those in the buffer with its alignment, then the pushed.
  std::vector<Reader> readers_;  ///< one for each shader of the last pass
  std::vector<Table> tables_;
  std::vector<Table> nextTables_;
  std::vector<size_t> firsts_;  ///< for each of tables_
  uint32_t bufferBytes_ = 0;
  std::vector<TableEntry> pushed_;

  // What was written, and what a draw must repeat to get the same.
  bool isWritten_ = false;
  bool isOfDraw_ = false;
  std::vector<SparseEntry> entries_;
  std::vector<SparseEntry> nextEntries_;
  std::vector<policy::Entry> listed_;
  Resolution target_;
  Viewport exactViewport_;
  Extent viewport_;
  bool linesOrPoints_ = false;
  std::vector<uint64_t> arrayKey_;  ///< the elements' version, and the variables that reach them
  std::vector<uint64_t> nextArrayKey_;

  TableMemory::Stored stored_;
  uint32_t setIndex_ = 0;
  std::vector<uint32_t> offsets_;

  uint64_t revision_ = 1;
  VkPipelineLayout boundLayout_ = VK_NULL_HANDLE;
  VkPipelineBindPoint boundPoint_ = VK_PIPELINE_BIND_POINT_GRAPHICS;
};

inline bool haveSameMembers(const Table& a, const Table& b) {
  constexpr size_t kAfterPadding = offsetof(Table, set);
  return a.kind == b.kind &&
         std::memcmp(reinterpret_cast<const char*>(&a) + kAfterPadding,
                     reinterpret_cast<const char*>(&b) + kAfterPadding, sizeof(Table) - kAfterPadding) == 0;
}

inline bool TableBinder::repeatsDraw(const Pass& pass, const Decision& decision) {
  using policy::haveSameBytes;
  const bool isAlike = isOfDraw_ && haveSameBytes(decision.target, target_) &&
                       haveSameBytes(pass.exactViewport, exactViewport_) && haveSameBytes(pass.viewport, viewport_) &&
                       pass.linesOrPoints == linesOrPoints_ && pass.shaders.size() == readers_.size() &&
                       decision.textures.size() == pass.textures.size();
  if (!isAlike) return false;
  const Reader* reader = readers_.data();
  size_t next = 0;
  bool isSame = true;
  for (const Report* shader : pass.shaders) {
    if (shader->table.has_value() != reader->table.has_value()) return false;
    if (shader->table && !shader->textures.empty()) {
      policy::forEachListedEntry(
          pass.shaders, *shader, pass.textures, decision.textures, decision.blurred,
          [&](const policy::Entry& entry) { isSame = isSame && next < reader->listedEnd && listed_[next++] == entry; });
    }
    if (next != reader->listedEnd || (shader->table && !haveSameMembers(*shader->table, *reader->table))) return false;
    ++reader;
  }
  return isSame && (decision.elements.empty() ? arrayKey_.empty() : repeatsArrays(pass, decision));
}

}  // namespace renderscale::vulkan
