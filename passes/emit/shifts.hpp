// A kernel sees whole native ids, so what it samples at them would be flat across each native texel. A float's
// *shift* is how much it would change if each id i were i + phase - 0.5. Only sampling coordinates get it.
#pragma once

#include "passes/emit/phases.hpp"

namespace renderscale::passes {

class Shifts final : public Companions {
public:
  Shifts(const Shader& shader, const Coordinates& coordinates, Builder& builder, Phases& phases)
      : Companions(coordinates.flow, builder), shader_(shader), coordinates_(coordinates), phases_(phases) {}

  Value shift(Position position) { return join({of(position[0], 0), of(position[1], 1)}); }

private:
  // The two fields are for the axes of the sampling coordinate.
  [[nodiscard]] Description describe(Field /*field*/) const override { return {"rs_shift", kFloat, 0}; }
  Value shortcut(NodeId node, Field field) override;
  Value compute(NodeId operation, Field field) override;

  Value fromPhase(NodeId node, Field field);
  Value recompute(NodeId operation, Field field);

  const Shader& shader_;
  const Coordinates& coordinates_;
  Phases& phases_;
};

}  // namespace renderscale::passes
