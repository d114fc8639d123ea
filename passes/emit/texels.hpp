// Writes the arithmetic between native and host texels. A position and its scale have the same number of lanes. Texels
// are floats, because conversions are the slowest part of this on a GPU. `entry` is an entry of the scale table.
#pragma once

#include "ir/arithmetic.hpp"

namespace renderscale::passes {

/// Samplers round a coordinate to 1/256 of a texel before they pick one. So a coordinate that is this close before an
/// edge already reads the texel after it.
inline constexpr double kSamplerRounding = 1.0 / 512;

/// The native size, host size and scale of a level. An empty `level` means the base. An entry with no size gives 1.
ir::Value nativeSize(ir::Value entry, ir::Value level);
ir::Value hostSize(ir::Value entry, ir::Value level);
ir::Value levelScale(ir::Value entry, ir::Value level);

/// Converts a host position to native units. A centre that lies on an edge goes to the later texel, however the
/// division rounds.
ir::Value nativePosition(ir::Value host, ir::Value scale);

/// The first host texel that a native texel owns. It owns all from there up to the first that the next one owns.
ir::Value firstOwnedTexel(ir::Value texel, ir::Value scale);

/// The host texel at this phase of a native texel or, if that is not one that it owns, the nearest that is. Below scale
/// 1, where it may own none, the result is a host texel that overlaps it. So the result is in bounds exactly if the
/// native texel is.
ir::Value hostTexel(ir::Value texel, ir::Value phase, ir::Value scale);
/// The same for phase 0.5, with less code.
ir::Value middleHostTexel(ir::Value texel, ir::Value scale);
/// The phase of that host texel's centre. It is 0.5 if the centre lies outside the native texel, as it can below scale
/// 1.
ir::Value exactPhase(ir::Value texel, ir::Value phase, ir::Value scale);

}  // namespace renderscale::passes
