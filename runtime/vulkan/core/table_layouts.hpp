// Where a pipeline's scale tables are, and the descriptor set layouts for those in buffers.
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
/// Every device binds this much of a storage buffer, and the tables of all stages together stay within 32 bits.
inline constexpr uint32_t kMaxTableBytes = 1 << 27;
/// Of a table that is too long, just more than the most.
inline uint32_t bytesOf(const Table& table) {
  constexpr uint32_t kEntryBytes = sizeof(TableEntry);
  return std::min(table.entries, kMaxTableBytes / kEntryBytes + 1) * kEntryBytes;
}

/// One for each place, as long as the longest there, in the order of dynamic offsets.
void gatherTables(std::span<const Report* const> shaders, std::vector<Table>& tables);

/// Thread-safe. Uniform tables of every length share a layout, so that changing pipelines seldom needs a new set.
class TableLayouts {
public:
  struct Layout {
    uint32_t set = 0;
    SetLayout descriptors;
    std::vector<uint32_t> ranges;  ///< in bytes, for each binding
  };
  static constexpr uint32_t kMaxUniformRange = 1 << 16;

  explicit TableLayouts(const Gpu& gpu) : gpu_(gpu) {}

  /// For the tables gathered from these shaders. Null if none is in a buffer.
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
