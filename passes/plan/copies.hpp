// How the copies of a replicated group share out the host texels of a native one. Copy n takes the nth on each axis,
// counted from the other end if the coordinate is mirrored.
#pragma once

#include "passes/plan/rewriter.hpp"

namespace renderscale::passes {

/// The host texels that this copy writes, as floats: the first in xy, and the end in zw.
///
/// Rounding can give an image a slightly higher scale than the dispatch, so that a native texel has more host texels
/// than there are copies. With `leftovers`, the last copy takes the extra ones. Without it, the result tells only the
/// first texel and whether the range is empty.
Value texelsOfCopy(Rewriter& rewriter, Value texel, Position position, Value scale, bool leftovers);

}  // namespace renderscale::passes
