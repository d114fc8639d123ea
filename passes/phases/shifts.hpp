// What a float would be if the invocation stood somewhere else. The arithmetic behind it is written again on moved
// operands, so it is followed exactly. Through variables, phis and calls goes its *shift*, the difference.
#pragma once

#include "passes/phases/phases.hpp"

namespace renderscale::passes {

class Shifts : public Companions {
public:
  /// These lanes of a traced float operand as they would be; the others as they are in `value`, the operand itself.
  Value moved(Instruction user, Id operand, Value value, Flags<uint32_t> lanes);

protected:
  Shifts(const Coordinates& coordinates, Builder& builder)
      : Companions(coordinates.flow, builder), coordinates_(coordinates) {}
  ~Shifts() = default;

  [[nodiscard]] Facts factsOf(NodeId node) const { return coordinates_.facts[node]; }
  /// `axis` is that of the coordinate which it goes into.
  Value shiftOf(NodeId node, uint32_t axis) { return of(node, kShift + axis); }
  Value noShift() { return ofConstants(kShift); }

  [[nodiscard]] virtual bool moves(NodeId node) const = 0;
  /// Whether a float operation gets its shift from shiftAt(), and not from its operands.
  [[nodiscard]] virtual bool startsShift(Step step) const = 0;
  virtual Value shiftAt(NodeId operation, uint32_t axis) = 0;

private:
  // Each is followed by its twin for y. Only operations have the second.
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

/// A kernel sees whole native ids, so what it samples at them would be flat across each native texel. This moves each
/// id i to i + phase - 0.5.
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

/// Moves a fragment to the centre of its native pixel, where the original ran.
class Centres final : public Shifts {
public:
  Centres(const Coordinates& coordinates, Builder& builder, Pixel& pixel, ScaleTable& table)
      : Shifts(coordinates, builder), pixel_(pixel), table_(table) {}

  /// How much a value changes on the way there, by its derivatives.
  Value shiftBySlope(Value across, Value down);

private:
  [[nodiscard]] bool moves(NodeId node) const override { return factsOf(node).has(Fact::Continuous); }
  [[nodiscard]] bool startsShift(Step step) const override;
  Value shiftAt(NodeId operation, uint32_t axis) override;

  Pixel& pixel_;
  ScaleTable& table_;
};

}  // namespace renderscale::passes
