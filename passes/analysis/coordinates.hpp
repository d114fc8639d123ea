// What is known about each value behind the shader's coordinates, whichever path it took. The facts decide which
// phase rules can apply, and so how little code the phases need; and whether a store is at the pixel's own position.
#pragma once

#include "passes/analysis/steps.hpp"
#include "passes/analysis/textures.hpp"

namespace renderscale::passes {

/// Each says that a value *may* be so. emit/phases.cpp writes the code for the rules that these allow.
enum class Fact : uint8_t {
  // Its kind, in the order in which one kind absorbs another in arithmetic.
  Uniform,     ///< the same for all pixels
  Whole,       ///< steps from one native texel to the next, so it has a phase
  Continuous,  ///< changes from one host pixel to the next

  // How its phase came about, in the order of PhaseStep.
  Centre,
  Position,
  Fraction,
  Flipped,
  Divided,
  Untraced,
  Rescaled,  ///< multiplied by a k that may flip or divide

  // What it is: a part of the pixel's position, or of a remainder.
  IsFragCoord,
  IsPixelAsFloat,
  IsPixel,
  IsGroup,
  IsGroupStart,
  IsLocal,
  IsQuotient,   ///< some a / k, which numbers tiles
  IsTileStart,  ///< that times k, so that subtracting it is a mod k spelled out
  IsOther,

  // What it was computed from.
  FromX,
  FromY,
  FromIndex,       ///< an id that belongs to no one axis
  FromInvocation,  ///< and not only from the id of its group
  FromImage,
  Multiplied,  ///< one native pixel may move it by more or less than 1
};
using Facts = Flags<Fact>;

inline constexpr Facts kKinds{Fact::Uniform, Fact::Whole, Fact::Continuous};
inline constexpr Facts kHistory{Fact::Centre,  Fact::Position, Fact::Fraction, Fact::Flipped,
                                Fact::Divided, Fact::Untraced, Fact::Rescaled};
inline constexpr Facts kIdentities{Fact::IsFragCoord, Fact::IsPixelAsFloat, Fact::IsPixel,
                                   Fact::IsGroup,     Fact::IsGroupStart,   Fact::IsLocal,
                                   Fact::IsQuotient,  Fact::IsTileStart,    Fact::IsOther};
inline constexpr Facts kFromIds{Fact::FromX, Fact::FromY, Fact::FromIndex};

/// The one axis of the pixel's position that a value comes from.
inline std::optional<uint32_t> axisOf(Facts facts) {
  if ((facts & kFromIds) == Fact::FromX) return 0;
  return (facts & kFromIds) == Fact::FromY ? std::optional(1U) : std::nullopt;
}

/// Whether a step with these inputs is a - a / k * k.
inline bool isRemainder(Step step, Facts a, Facts b) {
  return step == Step::Subtract && (b & kIdentities) == Fact::IsTileStart && !a.has(Fact::Uniform) &&
         (a & kFromIds) == (b & kFromIds);
}

using Position = std::array<NodeId, 2>;

struct Coordinates {
  explicit Coordinates(const Shader& shader)
      : flow(shader.module, shader.lanes, shader.writes), facts(shader.module.pool()), position(shader.module.pool()) {}

  Flow flow;
  Vector<Facts> facts;        ///< for each node
  Vector<Position> position;  ///< for each image use

  [[nodiscard]] bool isOwnPosition(size_t use) const;
  /// The same for two uses whose coordinates one piece of code gives, though perhaps in different runs of it.
  [[nodiscard]] Map::Key identityOf(size_t use) const;
};

/// Traces x and y of the uses that `select` accepts; the others count as constants. If it accepts none, the tables
/// stay empty.
Coordinates traceCoordinates(const Shader& shader, const Textures& textures,
                             llvm::function_ref<bool(const ImageUse&)> select);

}  // namespace renderscale::passes
