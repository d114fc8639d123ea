#include <renderscale/scale_table.hpp>

#include "runtime/policy/bindings.hpp"

namespace renderscale {

void fillTable(std::span<TableEntry> table, TableEntry target, std::span<const Report* const> shaders,
               std::span<const BoundTexture> textures, std::span<const Resolution> resolutions) {
  if (table.empty()) return;
  table[0] = target;
  std::ranges::fill(table.subspan(1), TableEntry{});
  textures = textures.first(std::min(textures.size(), resolutions.size()));
  for (const Report* shader : shaders) {
    for (const Texture& declared : shader->textures) {
      if (!declared.slot) continue;
      policy::forEachBound(declared, textures, [&](size_t index) {
        const size_t slot = size_t{*declared.slot} + textures[index].element;
        if (slot < table.size()) table[slot] = tableEntry(resolutions[index]);
      });
    }
  }
}

}  // namespace renderscale
