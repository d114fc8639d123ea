// Writes the code that computes a coordinate's phase, alongside the code that computes the coordinate. rules/ says what
// each step of arithmetic does to the phase, and docs/phases.md explains it with examples.
#pragma once

#include "ir/changes.hpp"
#include "ir/companions.hpp"
#include "passes/emit/pixel.hpp"
#include "passes/phases/coordinates.hpp"

namespace renderscale::passes {

/// The companions of a value behind a coordinate. The ones for x and y differ only where no rule fits, since the
/// pixel's own phase or direction on that axis is used then.
enum class Aspect : uint8_t {
  PhaseX,
  PhaseY,
  DirectionX,  ///< the axis of the pixel that the value follows: 1 for x and 2 for y, negative if it is mirrored
  DirectionY,
  Kind,  ///< Fact::Uniform, Whole or Continuous; it is needed where the facts allow more than one
  FromImage,
  Stride,  ///< how far the value moves from one native pixel to the next
};

constexpr bool isPhase(Aspect aspect) { return aspect == Aspect::PhaseX || aspect == Aspect::PhaseY; }
constexpr bool isDirection(Aspect aspect) { return aspect == Aspect::DirectionX || aspect == Aspect::DirectionY; }

/// The companion of the mirrored value: a phase of 0.25 becomes 0.75.
inline Value flip(Value companion, Aspect aspect) {
  return isPhase(aspect) ? 1 - companion : isDirection(aspect) ? 0 - companion : companion;
}

class Phases final : public Companions {
public:
  Phases(const Coordinates& coordinates, Builder& builder, const Changes& changes, Pixel& pixel)
      : Companions(coordinates.flow, builder), coordinates_(coordinates), changes_(changes), pixel_(pixel) {}

  Value phase(Position position);
  /// Where no rule fits, the pixel's own phase on `axis` is used.
  Value phase(NodeId node, uint32_t axis) { return of(node, axis == 0 ? Aspect::PhaseX : Aspect::PhaseY); }
  /// The directions of x and y. The result is empty if they are the pixel's own.
  Value direction(Position position);
  /// Whether a position was read from an image, in which case the copies of a replicated group may disagree on it. The
  /// result is empty if that is never so.
  Value isFromImage(Position position);
  /// Whether a float that has a phase moves by less than 1 from one native pixel to the next.
  Value isFine(NodeId node);

  // For the rules.

  using Companions::flow;
  [[nodiscard]] const KernelTraits& kernel() const { return coordinates_.kernel; }
  [[nodiscard]] Facts factsOf(NodeId node) const { return coordinates_.facts[node]; }
  [[nodiscard]] Facts factsOfInput(NodeId operation, uint32_t input) const {
    return factsOf(flow().input(operation, input));
  }
  Value of(NodeId node, Aspect aspect) { return Companions::of(node, word(aspect)); }
  Value ofInput(NodeId operation, uint32_t input, Aspect aspect) { return of(flow().input(operation, input), aspect); }
  Value ofConstants(Aspect aspect) { return Companions::ofConstants(word(aspect)); }
  /// The companion to use where no rule fits.
  Value fallBack(NodeId operation, Aspect aspect);
  /// The lanes of the shader's own values that go into and come out of a step.
  Value operand(NodeId operation, uint32_t input);
  Value result(NodeId operation);
  /// Writes `then` if the facts say that the node has this kind, and `otherwise` if they say that it hasn't. If it
  /// depends on the path, it writes both and chooses at run time.
  Value ifKind(NodeId node, Fact kind, llvm::function_ref<Value()> then, llvm::function_ref<Value()> otherwise);

private:
  [[nodiscard]] Description describe(Field field) const override;
  Value shortcut(NodeId node, Field field) override;
  Value compute(NodeId operation, Field field) override;

  Value ownPhase(Aspect aspect) { return pixel_.phase(aspect == Aspect::PhaseY); }
  Value knownPlace(Facts facts, Aspect aspect);
  Value kindOf(NodeId operation);
  Value fromImage(NodeId operation);

  const Coordinates& coordinates_;
  const Changes& changes_;
  Pixel& pixel_;
};

}  // namespace renderscale::passes
