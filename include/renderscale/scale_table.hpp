// Fills the table from which patched shaders read their scales. Part of renderscale::policy.
#pragma once

#include <cstdint>
#include <span>

#include <renderscale/export.h>
#include <renderscale/policy.hpp>

namespace renderscale {

/// One vec4 of the table. The default means native.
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

/// For a texture, or for entry 0 of a draw of triangles whose viewport is the whole target.
constexpr TableEntry tableEntry(Resolution resolution) {
  if (resolution.isNative()) return {};
  const Scale scale = resolution.scale();
  return {scale.x, scale.y, static_cast<float>(resolution.native.width), static_cast<float>(resolution.native.height)};
}

/// For a dispatch's entry 0.
constexpr TableEntry tableEntry(Resolution target, Groups native) {
  if (target.isNative()) return {};
  return {target.scale().x, target.scale().y, static_cast<float>(native.x), static_cast<float>(native.y)};
}

/// For any draw's entry 0.
RENDERSCALE_API TableEntry drawEntry(Resolution target, const Pass& pass);

/// Writes all of `table`, which may be mapped memory and should have Table::entries entries. `readers` are the pass's
/// shaders that read it: one, unless the host chose their slots. Descriptors with no texture count as native.
/// Entry 0 is drawEntry(), unless `target` gives another, as a dispatch must.
RENDERSCALE_API void fillTable(std::span<TableEntry> table, const Pass& pass, const Decision& decision,
                               std::span<const Report* const> readers, std::optional<TableEntry> target = {});
/// The same with no Decision, so with no arrays and nothing blurred. `resolutions` has one for each of `textures`.
RENDERSCALE_API void fillTable(std::span<TableEntry> table, TableEntry target, std::span<const Report* const> shaders,
                               std::span<const BoundTexture> textures, std::span<const Resolution> resolutions);

}  // namespace renderscale
