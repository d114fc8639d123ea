// How a value grows with the pixel's position, as far as the shader's constants tell.
#pragma once

#include "ir/operators.hpp"
#include "passes/phases/coordinates.hpp"

namespace renderscale::passes {

/// slope[0] * x + slope[1] * y + offset, perhaps less some multiple of a modulus. What is not known is NaN.
struct Slopes {
  std::array<double, 2> slope{};
  double offset = 0;
  /// Whether x and y are the first two lanes of an interpolated input, and not counted in pixels.
  bool isInterpolated = false;

  [[nodiscard]] bool isUniform() const { return slope[0] == 0 && slope[1] == 0; }
  /// The one axis that it depends on.
  [[nodiscard]] std::optional<uint32_t> axis() const;
  /// The larger slope's size, in units for each pixel; NaN if only a derivative can tell.
  [[nodiscard]] double steepest() const;
};

/// None if the value has another form, or different ones on different paths.
std::optional<Slopes> slopesOf(const Coordinates& coordinates, NodeId node);

/// After how much the instruction at a spot repeats: a modulus, 1 for fract, a turn for a sine. NaN if it is not known.
double periodOf(const Coordinates& coordinates, const Spot& spot, uint32_t lane);

}  // namespace renderscale::passes
