// The phase rules of docs/phases.md, as code that runs beside a coordinate's own. analysis/coordinates.cpp knows
// which of them can apply.
#pragma once

#include "ir/companions.hpp"
#include "passes/analysis/coordinates.hpp"
#include "passes/emit/pixel.hpp"

namespace renderscale::passes {

class Phases final : public Companions {
public:
  Phases(const Coordinates& coordinates, Builder& builder, Pixel& pixel)
      : Companions(coordinates.flow, builder), coordinates_(coordinates), pixel_(pixel) {}

  Value phase(Position position);
  /// `axis` is the one whose own phase stands in where no rule fits.
  Value phase(NodeId node, uint32_t axis) { return of(node, kPhaseX + axis); }
  /// For x and y, the pixel's axis that it follows: 1 for x and 2 for y, negative if it runs the other way.
  Value direction(Position position);
  /// Whether a position was read from an image, so that the copies of a group may disagree on it. Empty if it never is.
  Value isFromImage(Position position);
  /// Whether a float that has a phase moves by less than 1 from one native pixel to the next.
  Value isFine(NodeId node);

private:
  enum : Field {
    kPhaseX,
    kPhaseY,
    kDirectionX,
    kDirectionY,
    kKind,  ///< Fact::Uniform, Whole or Continuous, where the facts allow more than one
    kFromImage,
    kStride,  ///< how far the value moves from one native pixel to the next
  };
  using Rule = llvm::function_ref<Value()>;

  [[nodiscard]] Description describe(Field field) const override;
  Value shortcut(NodeId node, Field field) override;
  Value compute(NodeId operation, Field field) override;

  [[nodiscard]] Facts factsOf(NodeId node) const { return coordinates_.facts[node]; }
  Value ifKind(NodeId node, Fact kind, Rule then, Rule otherwise);
  Value operand(NodeId operation, uint32_t input);
  Value kindOf(NodeId operation);
  Value fromImage(NodeId operation);
  Value untraced(NodeId operation, Field field);
  Value flipped(Value value, Field field);
  Value madeWhole(NodeId operation, Field field);
  Value withK(NodeId operation, uint32_t k, Field field);
  Value multiplied(NodeId operation, uint32_t k, Field field);
  Value dividedPhase(NodeId operation, Field field);

  const Coordinates& coordinates_;
  Pixel& pixel_;
};

}  // namespace renderscale::passes
