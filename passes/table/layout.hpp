// Gives textures their slots, and the scale table its place.
#pragma once

#include "passes/analysis/images.hpp"

namespace renderscale::passes {

inline constexpr uint32_t kEntryBytes = 16;

struct TableLayout {
  explicit TableLayout(Pool& pool) : slots(pool) {}

  Table table;
  Vector<std::optional<uint32_t>> slots;  ///< for each descriptor
  bool unsized = false;
  /// The shader's own block that holds the table as `member`, or 0 for a new one. The member may be one past its last.
  Id variable = 0;
  uint32_t member = 0;
};

/// `needsEntry` has an element for each descriptor. An error has ErrorCode::BadOptions.
std::variant<TableLayout, Error> layOutTable(const Shader& shader, std::span<const Descriptor> descriptors,
                                             std::span<const bool> needsEntry);

}  // namespace renderscale::passes
