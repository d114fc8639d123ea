// How a value grows with the pixel's position, as far as the shader's constants tell.
#pragma once

#include "ir/operators.hpp"
#include "passes/phases/coordinates.hpp"

namespace renderscale::passes {

/// The value is slope[0] * x + slope[1] * y + offset, perhaps minus a multiple of some modulus. Unknown numbers are
/// NaN.
struct Slopes {
  std::array<double, 2> slope{};
  double offset = 0;
  /// If true, x and y are the first two lanes of an interpolated input, and not a position in pixels.
  bool isInterpolated = false;

  [[nodiscard]] bool isUniform() const { return slope[0] == 0 && slope[1] == 0; }
  /// The axis that the value depends on, if there is exactly one.
  [[nodiscard]] std::optional<uint32_t> axis() const;
  /// The magnitude of the larger slope, for each pixel. It is NaN if only a derivative can tell.
  [[nodiscard]] double steepest() const;
};

/// Returns nothing if the value doesn't have that form, or has different forms on different paths.
std::optional<Slopes> slopesOf(const Coordinates& coordinates, NodeId node);

/// The period of the instruction at a spot: its modulus, 1 for fract, or 2 pi for a sine. It is NaN if it is not known.
double periodOf(const Coordinates& coordinates, const Spot& spot, uint32_t lane);

}  // namespace renderscale::passes
