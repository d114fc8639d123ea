// Lists the entries of a shader's scale table that differ from the native default. Both fillTable() and the Vulkan
// recorder fill their tables from this.
#pragma once

#include <renderscale/scale_table.hpp>

#include "runtime/policy/bindings.hpp"

namespace renderscale::policy {

/// What a table says of one texture.
struct Entry {
  size_t slot = 0;
  Resolution resolution;
  bool smooth = false;  ///< tells the texel_copy rewrite to leave samples of this texture as the shader wrote them

  [[nodiscard]] TableEntry value() const {
    constexpr float kSmoothMark = 1.F / 128;
    TableEntry entry = tableEntry(resolution);
    if (smooth) entry.nativeWidth += kSmoothMark;
    return entry;
  }
};

/// Whether any shader reads this variable's slot for a texel_copy. Several variables, and several stages that share a
/// table, may read one slot.
inline bool isCopied(std::span<const Report* const> shaders, const Report& reader, const Texture& declared) {
  if (declared.usage.has(Usage::Copy)) return true;
  const auto placeOfTable = [](const Report& shader) {
    const Table table = shader.table.value_or(Table());
    return std::tuple(table.kind, placeOf(table), table.offset);
  };
  return std::ranges::any_of(shaders, [&](const Report* shader) {
    return placeOfTable(*shader) == placeOfTable(reader) &&
           std::ranges::any_of(shader->textures, [&](const Texture& other) {
             return other.usage.has(Usage::Copy) && other.slot == declared.slot;
           });
  });
}

/// Visits the entries of the textures that the pass lists. `reader` is the one of `shaders` whose table is meant.
template <class Visit>
void forEachListedEntry(std::span<const Report* const> shaders, const Report& reader,
                        std::span<const BoundTexture> textures, std::span<const Resolution> resolutions,
                        std::span<const uint32_t> blurred, Visit visit) {
  const Bindings bindings(textures);
  for (const Texture& declared : reader.textures) {
    if (!declared.slot) continue;
    bindings.forEach(declared, [&](size_t index) {
      const bool isNative = resolutions[index].isNative();
      const bool isFiltered = isNative ? std::ranges::binary_search(blurred, index) : textures[index].linear;
      const bool smooth = isFiltered && isCopied(shaders, reader, declared);
      if (!isNative || smooth)
        visit(Entry{size_t{*declared.slot} + textures[index].element, resolutions[index], smooth});
    });
  }
}

/// Visits the entries of the elements of the pass's arrays.
template <class Visit>
void forEachArrayEntry(std::span<const Report* const> shaders, const Report& reader, std::span<const BoundArray> arrays,
                       std::span<const Element> elements, Visit visit) {
  for (const Texture& declared : reader.textures) {
    if (!declared.slot) continue;
    for (const Element& element : elements) {
      if (element.array >= arrays.size() || placeOf(arrays[element.array]) != placeOf(declared)) continue;
      if (declared.count != 0 && element.index >= declared.count) continue;
      const bool smooth = element.blurred && isCopied(shaders, reader, declared);
      visit(Entry{size_t{*declared.slot} + element.index, element.resolution, smooth});
    }
  }
}

}  // namespace renderscale::policy
