// Fills the table from which patched shaders read their scales. Part of renderscale::policy.
#pragma once

#include <cstdint>
#include <span>

#include <renderscale/export.h>
#include <renderscale/policy.hpp>

namespace renderscale {

/// One vec4 of the table. The default value means that the texture or target is native.
struct TableEntry {
  float scaleX = 1;
  float scaleY = 1;
  float nativeWidth = 0;
  float nativeHeight = 0;

  friend bool operator==(const TableEntry&, const TableEntry&) = default;
};

/// A dispatch's group counts.
struct Groups {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;
};

/// The entry of a texture. It is also right as entry 0 of a draw of triangles whose viewport is the whole target.
constexpr TableEntry tableEntry(Resolution resolution) {
  if (resolution.isNative()) return {};
  const Scale scale = resolution.scale();
  return {scale.x, scale.y, static_cast<float>(resolution.native.width), static_cast<float>(resolution.native.height)};
}

/// Entry 0 of a dispatch.
constexpr TableEntry tableEntry(Resolution target, Groups native) {
  if (target.isNative()) return {};
  return {target.scale().x, target.scale().y, static_cast<float>(native.x), static_cast<float>(native.y)};
}

/// Entry 0 of any draw.
RENDERSCALE_API TableEntry drawEntry(Resolution target, const Pass& pass);

/// Writes the whole table, which should have Table::entries entries and may be in mapped memory. `readers` are the
/// shaders of the pass that read this table: normally one, or several if you chose their slots so that they share it. A
/// descriptor with no texture counts as native. Entry 0 is drawEntry() unless you give `target`, which a dispatch must.
RENDERSCALE_API void fillTable(std::span<TableEntry> table, const Pass& pass, const Decision& decision,
                               std::span<const Report* const> readers, std::optional<TableEntry> target = {});
/// The same without a Decision, and so without arrays or blurred textures. `resolutions` has one element for each of
/// `textures`.
RENDERSCALE_API void fillTable(std::span<TableEntry> table, TableEntry target, std::span<const Report* const> shaders,
                               std::span<const BoundTexture> textures, std::span<const Resolution> resolutions);

}  // namespace renderscale
