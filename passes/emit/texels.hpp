// The arithmetic between native and host texels. Positions and scales have two lanes; `entry` is a table entry.
#pragma once

#include "ir/arithmetic.hpp"

namespace renderscale::passes {

/// The native and host sizes of a level, as floats. An empty `level` is the base. An entry with no size gives 1.
ir::Value nativeSize(ir::Value entry, ir::Value level);
ir::Value hostSize(ir::Value entry, ir::Value level);
ir::Value levelScale(ir::Value entry, ir::Value level);

/// The host texel at a phase of a native texel. It always overlaps that texel, so it is in bounds exactly if that is.
ir::Value hostTexel(ir::Value texel, ir::Value phase, ir::Value scale);

/// A native texel owns the host texels whose centres it holds: those from its first up to the next one's. In floats,
/// because conversions are what GPUs do slowest here.
ir::Value firstOwnedTexel(ir::Value texel, ir::Value scale);
/// The first and the end of those, in xy and zw, for and as integers.
ir::Value ownedTexels(ir::Value texel, ir::Value scale);
/// The native texel that owns a host texel.
ir::Value ownerOf(ir::Value host, ir::Value scale);
/// Where the centre of a host texel lies in a native texel, both given as floats.
ir::Value phaseIn(ir::Value texel, ir::Value host, ir::Value scale);

}  // namespace renderscale::passes
