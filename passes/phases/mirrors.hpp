// Recognizes a coordinate that is the fragment's position on one axis, moved and perhaps mirrored, as in `y * flip +
// height`.
#pragma once

#include "passes/phases/coordinates.hpp"

namespace renderscale::passes {

struct Mirror {
  bool isNegated = false;
  /// A multiplication by a uniform value, if there is one. `uniform` says which input that value is. At run time it may
  /// turn out to be neither 1 nor -1.
  NodeId product = Flow::kUndefined;
  uint32_t uniform = 0;
  /// The step that makes the coordinate an integer, if the arithmetic comes before that.
  NodeId floor = Flow::kUndefined;
};

/// Returns nothing for any other coordinate. The nodes in the result are available wherever the coordinate is.
std::optional<Mirror> mirrorOf(const Coordinates& coordinates, NodeId node, uint32_t axis);

}  // namespace renderscale::passes
