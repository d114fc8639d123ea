// Renumbers a module's descriptor sets, for callers that want the scale table in set 0. Part of renderscale::patch.
#pragma once

#include <cstdint>
#include <span>

#include <renderscale/export.h>

namespace renderscale {

/// Renumbers `set` to 0, and moves each set below it up by one. Patch the table into an unused high set and then call
/// this: the table comes first, and the shader's own sets follow it. Call it for shaders without a table too, so that
/// all shaders agree on the numbers. A Report keeps the old numbers.
///
/// Returns false, and changes nothing, unless the words are complete SPIR-V instructions in this machine's byte order.
RENDERSCALE_API bool moveSetFirst(std::span<uint32_t> words, uint32_t set);

}  // namespace renderscale
