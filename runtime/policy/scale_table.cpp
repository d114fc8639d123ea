#include <renderscale/scale_table.hpp>

#include "runtime/policy/entries.hpp"

namespace renderscale {
namespace {

using namespace policy;

/// Packs two numbers into z or w of entry 0. The nearest integer is the number of native pixels that the viewport
/// covers, negative if it is flipped. The rest is how far the true viewport's middle lies after the middle of those
/// pixels. For example, a viewport from 0.25 to 640.25 gives 640.25.
float sizeAndOffset(Axis axis, float start, float length) {
  if (axis.native == axis.host) return std::copysign(std::max(1.F, std::round(std::abs(length))), length);
  const double first = Axis::firstPixelFrom(start);
  const double last = Axis::firstPixelFrom(double{start} + length);
  const double offset = start + length / 2.0 - (first + last) / 2;
  const double size = std::copysign(std::max(1.0, std::abs(last - first)), length);
  const auto packed = static_cast<float>(size + std::clamp(offset, -Axis::kLongestMove, Axis::kLongestMove));
  // A large size leaves few bits for the offset, which must not round up to a half.
  return std::abs(packed - size) < 0.5 ? packed : std::nextafter(packed, static_cast<float>(size));
}

/// Makes all entries but the first native, and returns a function that writes one.
auto startFilling(std::span<TableEntry> table, TableEntry target) {
  std::ranges::fill(table, TableEntry{});
  if (!table.empty()) table[0] = target;
  return [table](const Entry& entry) {
    if (entry.slot < table.size()) table[entry.slot] = entry.value();
  };
}

std::span<const BoundTexture> decided(std::span<const BoundTexture> textures, std::span<const Resolution> resolutions) {
  return textures.first(std::min(textures.size(), resolutions.size()));
}

}  // namespace

TableEntry drawEntry(Resolution target, const Pass& pass) {
  if (target.isNative()) return {};
  const auto [scaleX, scaleY] = target.scale();
  if (pass.linesOrPoints) return {scaleX, scaleY, 0, 0};
  if (const auto [x, y, width, height] = pass.exactViewport; width != 0)
    return {scaleX, scaleY, sizeAndOffset(target.x(), x, width), sizeAndOffset(target.y(), y, height)};
  const bool isGiven = pass.viewport != Extent() && pass.viewport.width != 0 && pass.viewport.height != 0;
  const Extent size = isGiven ? pass.viewport : target.native;
  return {scaleX, scaleY, static_cast<float>(size.width), static_cast<float>(size.height)};
}

void fillTable(std::span<TableEntry> table, const Pass& pass, const Decision& decision,
               std::span<const Report* const> readers, std::optional<TableEntry> target) {
  const auto write = startFilling(table, target ? *target : drawEntry(decision.target, pass));
  const std::span textures = decided(pass.textures, decision.textures);
  for (const Report* shader : readers) forEachArrayEntry(readers, *shader, pass.arrays, decision.elements, write);
  for (const Report* shader : readers)
    forEachListedEntry(readers, *shader, textures, decision.textures, decision.blurred, write);
}

void fillTable(std::span<TableEntry> table, TableEntry target, std::span<const Report* const> shaders,
               std::span<const BoundTexture> textures, std::span<const Resolution> resolutions) {
  const auto write = startFilling(table, target);
  for (const Report* shader : shaders)
    forEachListedEntry(shaders, *shader, decided(textures, resolutions), resolutions, {}, write);
}

}  // namespace renderscale
