// The policy's values, which the Vulkan part takes too.
#pragma once

#include <renderscale/c/policy.h>
#include <renderscale/scale_table.hpp>

#include "capi/report.hpp"

namespace renderscale::capi {

HANDLE_OF(renderscale_policy, Policy)
TWIN_OF(renderscale_attachment, Attachment)
TWIN_OF(renderscale_bound_texture, BoundTexture)
TWIN_OF(renderscale_conversion, Conversion)
TWIN_OF(renderscale_extent, Extent)
TWIN_OF(renderscale_groups, Groups)
TWIN_OF(renderscale_rect, Rect)
TWIN_OF(renderscale_resolution, Resolution)
TWIN_OF(renderscale_scale, Scale)
TWIN_OF(renderscale_table_entry, TableEntry)
TWIN_OF(renderscale_texture_id, TextureId)

// A new member could hide in its padding, and would read whatever the caller left there.
static_assert([] {
  const auto [texture, readOnly] = Attachment();
  return !readOnly;
}());

static_assert(RENDERSCALE_TOUCH_PICTURE_READBACK == static_cast<int>(Touch::PictureReadback));
constexpr bool isTouch(renderscale_touch how) { return how <= RENDERSCALE_TOUCH_PICTURE_READBACK; }

template <>
inline const char* flaw(const renderscale_resolution& resolution) {
  const auto& [native, host] = resolution;
  return std::min({native.width, native.height, host.width, host.height}) == 0 ? "has a side of 0" : nullptr;
}

inline const char* shadersFlaw(const renderscale_report* const* shaders, size_t count) {
  if (!isArray(shaders, count)) return kBadArray;
  return std::count(shaders, shaders + count, nullptr) != 0 ? "has a null report" : nullptr;
}

template <>
inline const char* flaw(const renderscale_pass& pass) {
  if (!isArray(pass.attachments, pass.attachmentCount) || !isArray(pass.textures, pass.textureCount)) return kBadArray;
  return shadersFlaw(pass.shaders, pass.shaderCount);
}

template <>
inline const char* flaw(const renderscale_decision& decision) {
  return isArray(decision.textures, decision.textureCount) ? flaw(decision.target) : kBadArray;
}

inline std::span<const Report* const> unwrap(const renderscale_report* const* shaders, size_t count) {
  return {reinterpret_cast<const Report* const*>(shaders), count};
}

inline Extent unwrapOr(renderscale_extent extent, Extent fallback) {
  return {orDefault(extent.width, fallback.width), orDefault(extent.height, fallback.height)};
}

inline Pass unwrap(const renderscale_pass& pass) {
  return {{unwrap(pass.attachments), pass.attachmentCount},
          unwrap(pass.shaders, pass.shaderCount),
          {unwrap(pass.textures), pass.textureCount},
          unwrapOr(pass.viewport, {}),
          unwrap(pass.groups)};
}

inline renderscale_decision wrap(const Decision& decision) {
  return {.conversions = wrap(decision.conversions.data()),
          .conversionCount = decision.conversions.size(),
          .target = wrap(decision.target),
          .textures = wrap(decision.textures.data()),
          .textureCount = decision.textures.size(),
          .revision = decision.revision};
}

inline std::optional<Scale> unwrapOverride(const renderscale_scale* scale) {
  return scale != nullptr ? std::optional(unwrap(*scale)) : std::nullopt;
}

renderscale_texture_info wrap(const TextureInfo& info);
PolicyOptions unwrap(const renderscale_policy_options& options, PolicyOptions defaults);

}  // namespace renderscale::capi
