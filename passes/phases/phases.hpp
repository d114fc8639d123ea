// The code that runs beside a coordinate's own and computes its phase. rules/ has what each step does to it.
#pragma once

#include "ir/changes.hpp"
#include "ir/companions.hpp"
#include "passes/emit/pixel.hpp"
#include "passes/phases/coordinates.hpp"

namespace renderscale::passes {

/// The companions of a value behind a coordinate. Those for x and y differ only where no rule fits, and that axis of
/// the pixel stands in.
enum class Aspect : uint8_t {
  PhaseX,
  PhaseY,
  DirectionX,  ///< the pixel's axis that it follows: 1 for x and 2 for y, negative if it runs the other way
  DirectionY,
  Kind,  ///< Fact::Uniform, Whole or Continuous, where the facts allow more than one
  FromImage,
  Stride,  ///< how far the value moves from one native pixel to the next
};

constexpr bool isPhase(Aspect aspect) { return aspect == Aspect::PhaseX || aspect == Aspect::PhaseY; }
constexpr bool isDirection(Aspect aspect) { return aspect == Aspect::DirectionX || aspect == Aspect::DirectionY; }

/// The companion of a value that runs the other way.
inline Value flip(Value companion, Aspect aspect) {
  return isPhase(aspect) ? 1 - companion : isDirection(aspect) ? 0 - companion : companion;
}

class Phases final : public Companions {
public:
  Phases(const Coordinates& coordinates, Builder& builder, const Changes& changes, Pixel& pixel)
      : Companions(coordinates.flow, builder), coordinates_(coordinates), changes_(changes), pixel_(pixel) {}

  Value phase(Position position);
  /// `axis` is the one whose own phase stands in where no rule fits.
  Value phase(NodeId node, uint32_t axis) { return of(node, axis == 0 ? Aspect::PhaseX : Aspect::PhaseY); }
  /// The two directions; empty if they are the pixel's own.
  Value direction(Position position);
  /// Whether a position was read from an image, so that the copies of a group may disagree on it. Empty if it never is.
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
  /// The companion where no rule fits.
  Value fallBack(NodeId operation, Aspect aspect);
  /// The lanes of the shader's own values that go into and come out of a step.
  Value operand(NodeId operation, uint32_t input);
  Value result(NodeId operation);
  /// Writes only the code that the facts allow, and chooses between the two at run time if both are.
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
