// The arithmetic between native and host texels. Positions and scales have as many lanes as each other, and texels are
// floats, because conversions are what GPUs do slowest here. `entry` is a table entry.
#pragma once

#include "ir/arithmetic.hpp"

namespace renderscale::passes {

/// Samplers round a coordinate to 1/256 of a texel before they pick one, so this far before an edge is past it.
inline constexpr double kSamplerRounding = 1.0 / 512;

/// The native and host sizes of a level. An empty `level` is the base. An entry with no size gives 1.
ir::Value nativeSize(ir::Value entry, ir::Value level);
ir::Value hostSize(ir::Value entry, ir::Value level);
ir::Value levelScale(ir::Value entry, ir::Value level);

/// A host position in native units. A centre on an edge comes out in the later texel, however the division rounds.
ir::Value nativePosition(ir::Value host, ir::Value scale);

/// A native texel owns the host texels whose centres it holds: those from its first up to the next one's.
ir::Value firstOwnedTexel(ir::Value texel, ir::Value scale);

/// The host texel at a phase of a native texel, or the nearest that it owns. Below scale 1, where it may own none, it
/// is one that overlaps it. So it is in bounds exactly if the native texel is.
ir::Value hostTexel(ir::Value texel, ir::Value phase, ir::Value scale);
/// The same for phase 0.5, with less code.
ir::Value middleHostTexel(ir::Value texel, ir::Value scale);
/// The phase of the centre of that host texel; 0.5 below scale 1 if it lies outside the native texel.
ir::Value exactPhase(ir::Value texel, ir::Value phase, ir::Value scale);

}  // namespace renderscale::passes
