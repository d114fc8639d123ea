// Coordinates that follow the fragment's position on one axis, moved and perhaps mirrored, as `y * flip + height` does.
#pragma once

#include "passes/phases/coordinates.hpp"

namespace renderscale::passes {

struct Mirror {
  bool isNegated = false;
  /// A product with a uniform value, which is its input `uniform`. It may turn out to be neither 1 nor -1.
  NodeId product = Flow::kUndefined;
  uint32_t uniform = 0;
  /// The step that makes it whole, if the arithmetic comes before that.
  NodeId floor = Flow::kUndefined;
};

/// None for any other coordinate. All the values that it names exist wherever the coordinate does.
std::optional<Mirror> mirrorOf(const Coordinates& coordinates, NodeId node, uint32_t axis);

}  // namespace renderscale::passes
