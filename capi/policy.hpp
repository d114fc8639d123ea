// The policy's values, which the Vulkan part takes too.
#pragma once

#include <renderscale/c/policy.h>
#include <renderscale/scale_table.hpp>

#include "capi/report.hpp"

namespace renderscale::capi {

HANDLE_OF(renderscale_policy, Policy)
TWIN_OF(renderscale_attachment, Attachment)
TWIN_OF(renderscale_bound_array, BoundArray)
TWIN_OF(renderscale_conversion, Conversion)
TWIN_OF(renderscale_element, Element)
TWIN_OF(renderscale_extent, Extent)
TWIN_OF(renderscale_groups, Groups)
TWIN_OF(renderscale_rect, Rect)
TWIN_OF(renderscale_resolution, Resolution)
TWIN_OF(renderscale_scale, Scale)
TWIN_OF(renderscale_table_entry, TableEntry)
TWIN_OF(renderscale_texture_id, TextureId)
TWIN_OF(renderscale_viewport, Viewport)

// This stops compiling if Attachment gains a member. One could hide in the padding, where TWIN_OF's check of the size
// would miss it, and it would then read whatever a C caller left there.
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
  if (!isArray(pass.arrays, pass.arrayCount)) return kBadArray;
  return shadersFlaw(pass.shaders, pass.shaderCount);
}

template <>
inline const char* flaw(const renderscale_decision& decision) {
  if (!isArray(decision.textures, decision.textureCount) || !isArray(decision.elements, decision.elementCount))
    return kBadArray;
  return flaw(decision.target);
}

inline std::span<const Report* const> unwrap(const renderscale_report* const* shaders, size_t count) {
  return {reinterpret_cast<const Report* const*>(shaders), count};
}

inline Extent unwrapOr(renderscale_extent extent, Extent fallback) {
  return {orDefault(extent.width, fallback.width), orDefault(extent.height, fallback.height)};
}

/// The result's textures are valid only until this thread unwraps another pass.
Pass unwrap(const renderscale_pass& pass);
/// Unwraps several passes, which are valid for just as long. It checks the draws and their decisions first. If one is
/// bad, it sets the last error and returns nothing.
std::optional<std::span<const Pass>> unwrapAll(const char* function, const renderscale_pass* const* draws, size_t count,
                                               renderscale_decision* const* decisions);

renderscale_decision wrap(const Decision& decision);
void fillAll(std::span<renderscale_decision* const> out, std::span<const Decision> decisions);
/// Copies what filling a scale table needs of a decision. That leaves out the conversions.
const Decision& assign(Decision& to, const renderscale_decision& from);

inline std::optional<Scale> unwrapOverride(const renderscale_scale* scale) {
  return scale != nullptr ? std::optional(unwrap(*scale)) : std::nullopt;
}

renderscale_texture_info wrap(const TextureInfo& info);
PolicyOptions unwrap(const renderscale_policy_options& options, PolicyOptions defaults);

}  // namespace renderscale::capi
