// Renumbers a module's descriptor sets, for hosts that keep the scale table in set 0. Part of renderscale::patch.
#pragma once

#include <cstdint>
#include <span>

#include <renderscale/export.h>

namespace renderscale {

/// Makes `set` set 0, and moves each set below it up by one. So a table that was patched into an otherwise unused high
/// set comes first, and a shader with no table makes the same room. A Report keeps the old numbers.
/// Returns false, and changes nothing, unless the words are whole SPIR-V instructions in the machine's byte order.
RENDERSCALE_API bool moveSetFirst(std::span<uint32_t> words, uint32_t set);

}  // namespace renderscale
