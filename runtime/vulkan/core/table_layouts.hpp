// Where a pipeline's scale tables are, and the descriptor set layouts for those that are in buffers.
#pragma once

#include <deque>
#include <mutex>

#include <renderscale/scale_table.hpp>

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {

inline bool haveOnePlace(const Table& a, const Table& b) {
  return a.kind == b.kind && a.set == b.set && a.binding == b.binding && a.offset == b.offset;
}
inline bool isInBuffer(const Table& table) { return table.kind != TableKind::PushConstant; }
/// Every device can bind this much of a storage buffer, and the sizes of all stages' tables still add up within 32
/// bits.
inline constexpr uint32_t kMaxTableBytes = 1 << 27;
/// The size of a table. For one that is too long it returns just over kMaxTableBytes, so that it can't overflow.
inline uint32_t bytesOf(const Table& table) {
  constexpr uint32_t kEntryBytes = sizeof(TableEntry);
  return std::min(table.entries, kMaxTableBytes / kEntryBytes + 1) * kEntryBytes;
}

/// Lists the shaders' tables in the order of their dynamic offsets. Tables at one place become one, with the longest
/// length.
void gatherTables(std::span<const Report* const> shaders, std::vector<Table>& tables);

/// Thread-safe. Uniform tables of all lengths share a layout, so that a change of pipeline seldom needs a new set.
class TableLayouts {
public:
  struct Layout {
    uint32_t set = 0;
    SetLayout descriptors;
    std::vector<uint32_t> ranges;  ///< in bytes, for each binding
  };
  static constexpr uint32_t kMaxUniformRange = 1 << 16;

  explicit TableLayouts(const Gpu& gpu) : gpu_(gpu) {}

  /// The layout for the tables that were gathered from these shaders. It is null if none of them is in a buffer.
  Expected<const Layout*> get(std::span<const Report* const> shaders, std::span<const Table> tables);
  [[nodiscard]] bool fits(const Layout& layout, std::span<const Table> tables) const;

private:
  [[nodiscard]] uint32_t rangeOf(const Table& table) const;
  Status check(std::span<const Report* const> shaders, const Table& table, const Layout& soFar) const;

  const Gpu& gpu_;
  std::mutex mutex_;
  std::deque<Layout> layouts_;
};

}  // namespace renderscale::vulkan
