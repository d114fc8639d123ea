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
  struct Content {
    std::vector<Table> tables;
    std::vector<TableEntry> entries;  ///< of one table after the other

    friend bool operator==(const Content&, const Content&) = default;
  };

  void fill(const Pass& pass, const Decision& decision, TableEntry target);
  Status store(const Pass& pass);
  Expected<const TableLayouts::Layout*> layoutFor(const Pass& pass);

  Core& core_;
  TableMemory& memory_;
  std::vector<const TableLayouts::Layout*> layouts_;  ///< those seen so far, found without the shared lock
  std::vector<const Report*> readers_;
  Content next_;

  bool isWritten_ = false;
  Content written_;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  uint32_t setIndex_ = 0;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  std::vector<uint32_t> offsets_;

  uint64_t revision_ = 1;
  VkPipelineLayout boundLayout_ = VK_NULL_HANDLE;
  VkPipelineBindPoint boundPoint_ = VK_PIPELINE_BIND_POINT_GRAPHICS;
};

}  // namespace renderscale::vulkan
