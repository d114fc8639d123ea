#include <renderscale/scale_table.hpp>

#include "runtime/policy/bindings.hpp"

namespace renderscale {

void fillTable(std::span<TableEntry> table, TableEntry target, std::span<const Report* const> shaders,
               std::span<const BoundTexture> textures, std::span<const Resolution> resolutions) {
  if (table.empty()) return;
  table[0] = target;
  std::ranges::fill(table.subspan(1), TableEntry{});
  const policy::Bindings bindings(textures.first(std::min(textures.size(), resolutions.size())));
  for (const Report* shader : shaders) {
    bindings.forEachSlot(*shader, table.size(),
                         [&](size_t slot, size_t index) { table[slot] = tableEntry(resolutions[index]); });
  }
}

}  // namespace renderscale
