// Computes what a float would be if the invocation stood at another position. The arithmetic behind the float is
// written a second time with moved operands, so the result is exact. Where the float passes through a variable, a phi
// or a call, a companion carries its "shift", which is the moved value minus the original.
#pragma once

#include "passes/phases/phases.hpp"

namespace renderscale::passes {

class Shifts : public Companions {
public:
  /// Returns the operand with these lanes moved. It must be a traced float operand. The other lanes come from `value`,
  /// which is the operand as it is now.
  Value moved(Instruction user, Id operand, Value value, Flags<uint32_t> lanes);

protected:
  Shifts(const Coordinates& coordinates, Builder& builder)
      : Companions(coordinates.flow, builder), coordinates_(coordinates) {}
  ~Shifts() = default;

  [[nodiscard]] Facts factsOf(NodeId node) const { return coordinates_.facts[node]; }
  /// `axis` is the axis of the coordinate that the node goes into.
  Value shiftOf(NodeId node, uint32_t axis) { return of(node, kShift + axis); }
  Value noShift() { return ofConstants(kShift); }

  [[nodiscard]] virtual bool moves(NodeId node) const = 0;
  /// Whether a float operation gets its shift from shiftAt(), and not from its operands.
  [[nodiscard]] virtual bool startsShift(Step step) const = 0;
  virtual Value shiftAt(NodeId operation, uint32_t axis) = 0;

private:
  // Each field is for x, and the next number is the same for y. Only operations have kMoved.
  enum : Field { kShift = 0, kMoved = 2 };

  [[nodiscard]] Description describe(Field /*field*/) const override { return {"rs_shift", kFloat, 0}; }
  Value shortcut(NodeId node, Field field) override { return field < kMoved && !moves(node) ? noShift() : Value(); }
  Value compute(NodeId operation, Field field) override;

  [[nodiscard]] bool isRecomputed(NodeId node) const;
  Value movedLane(NodeId node, uint32_t axis, llvm::function_ref<Value()> original);
  Value recompute(NodeId operation, uint32_t axis);
  void keepPrecision(Instruction original, Id copy);

  const Coordinates& coordinates_;
  std::optional<Decorations> precise_;
};

/// A kernel sees only native ids, so a sample at `(id + 0.5) / size` would be the same for all host texels of a native
/// one. This moves each id i to i + phase - 0.5, which puts such a sample at the centre of the host texel.
class IdShifts final : public Shifts {
public:
  IdShifts(const Coordinates& coordinates, Builder& builder, Phases& phases, Pixel& pixel, ScaleTable& table)
      : Shifts(coordinates, builder), phases_(phases), pixel_(pixel), table_(table) {}

private:
  [[nodiscard]] bool moves(NodeId node) const override { return factsOf(node).has(Fact::FromInvocation); }
  [[nodiscard]] bool startsShift(Step step) const override;
  Value shiftAt(NodeId operation, uint32_t axis) override;
  Value fromPhase(NodeId operation, uint32_t axis);

  Phases& phases_;
  Pixel& pixel_;
  ScaleTable& table_;
};

/// Moves a fragment to the centre of its native pixel, which is where the original shader ran.
class Centres final : public Shifts {
public:
  Centres(const Coordinates& coordinates, Builder& builder, Pixel& pixel, ScaleTable& table)
      : Shifts(coordinates, builder), pixel_(pixel), table_(table) {}

  /// How much a value changes between here and that centre, given its derivatives.
  Value shiftBySlope(Value across, Value down);

private:
  [[nodiscard]] bool moves(NodeId node) const override { return factsOf(node).has(Fact::Continuous); }
  [[nodiscard]] bool startsShift(Step step) const override;
  Value shiftAt(NodeId operation, uint32_t axis) override;

  Pixel& pixel_;
  ScaleTable& table_;
};

}  // namespace renderscale::passes
