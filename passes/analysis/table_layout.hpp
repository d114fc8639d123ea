// Gives textures their slots, and the scale table its place.
#pragma once

#include "passes/analysis/textures.hpp"

namespace renderscale::passes {

inline constexpr uint32_t kEntryBytes = 16;

struct TableLayout {
  Table table;
  bool unsized = false;
  /// The shader's own block that holds the table as `member`, or 0 for a new one. The member may be one past its last.
  Id variable = 0;
  uint32_t member = 0;
};

/// The slots go into the descriptors that are marked with one. An error has ErrorCode::BadOptions.
std::variant<TableLayout, Error> layOutTable(const Shader& shader, Vector<Descriptor>& descriptors);

}  // namespace renderscale::passes
