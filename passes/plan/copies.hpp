// How the copies of a replicated group share the host texels of a native one. Copy n takes the nth, counted the way
// that the coordinate runs.
#pragma once

#include "passes/plan/rewriter.hpp"

namespace renderscale::passes {

/// The texels of this copy, as floats: the first in xy, and the end in zw. With `leftovers` the last copy also takes
/// any that are left, which an image whose scale is rounded above the dispatch's has. Without, only xy and whether the
/// range is empty mean anything.
Value texelsOfCopy(Rewriter& rewriter, Value texel, Position position, Value scale, bool leftovers);

}  // namespace renderscale::passes
