#include "passes/phases/slopes.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

constexpr double kNotKnown = std::numeric_limits<double>::quiet_NaN();

/// Zero times an unknown number is zero, and not NaN.
double times(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

std::optional<Slopes> sum(std::optional<Slopes> a, std::optional<Slopes> b) {
  if (!a || !b) return std::nullopt;
  return Slopes{{a->slope[0] + b->slope[0], a->slope[1] + b->slope[1]},
                a->offset + b->offset,
                a->isInterpolated || b->isInterpolated};
}

std::optional<Slopes> scaled(std::optional<Slopes> a, double factor) {
  if (!a) return a;
  return Slopes{{times(a->slope[0], factor), times(a->slope[1], factor)}, times(a->offset, factor), a->isInterpolated};
}

std::optional<Slopes> product(std::optional<Slopes> a, std::optional<Slopes> b) {
  if (!a || !b) return std::nullopt;
  if (a->isUniform()) return scaled(b, a->offset);
  return b->isUniform() ? scaled(a, b->offset) : std::nullopt;
}

class Evaluator {
public:
  explicit Evaluator(const Coordinates& coordinates) : coordinates_(coordinates), flow_(coordinates.flow) {}

  std::optional<Slopes> of(NodeId node) {
    node = flow_.origin(node);
    if (flow_[node].form != Form::Operation || --work_ < 0) return unknownIfUniform(node);
    const std::optional<Slopes> slopes = ofOperation(node);
    return slopes ? slopes : unknownIfUniform(node);
  }

private:
  [[nodiscard]] std::optional<Slopes> unknownIfUniform(NodeId node) const {
    return (coordinates_.facts[node] & kKinds) == Fact::Uniform ? std::optional(Slopes{.offset = kNotKnown})
                                                                : std::nullopt;
  }

  std::optional<Slopes> ofLane(Instruction user, Lane operand) {
    const NodeId node = flow_.traced(user, operand);
    if (node != Flow::kConstant) return of(node);
    const Lane constant = flow_.constantBehind(user, operand);
    return Slopes{.offset = numericConstant(flow_.module(), constant.id, constant.index).value_or(kNotKnown)};
  }

  std::optional<Slopes> ofInput(NodeId operation, uint32_t input) {
    const auto number = numberAt(flow_, operation, input);
    return number ? Slopes{.offset = *number} : of(flow_.input(operation, input));
  }

  static Slopes along(uint32_t axis, bool isInterpolated) {
    return {{axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0}, 0, isInterpolated};
  }

  std::optional<Slopes> ofInterpolated(NodeId node) {
    const as::Load load = instructionOf(flow_, node);
    const Id component = load.is(Op::OpLoad) ? componentOf(flow_.module(), load.pointer()) : 0;
    const auto lane = component != 0 ? integerConstant(flow_.module().find(component)) : flow_[node].value.index;
    return lane ? std::optional(along(*lane % 2, true)) : std::nullopt;
  }

  std::optional<Slopes> ofDot(as::Operation dot) {
    std::optional<Slopes> total = Slopes();
    for (const uint32_t lane : llvm::seq<uint32_t>(0, shapeOf(flow_.module().typeOf(dot.argument(0))).lanes)) {
      const auto first = ofLane(dot, {dot.argument(0), lane});
      total = sum(total, product(first, ofLane(dot, {dot.argument(1), lane})));
    }
    return total;
  }

  std::optional<Slopes> ofOperation(NodeId node) {
    const Step step = stepOf(flow_, node);
    if (step == Step::FragCoordX || step == Step::FragCoordY) return along(kAlongY.has(step), false);
    if (step == Step::Interpolated) return ofInterpolated(node);
    if (instructionOf(flow_, node).is(Op::OpDot)) return ofDot(instructionOf(flow_, node));
    if (!(kUnarySteps | kBinarySteps | Step::Saturate).has(step)) return std::nullopt;

    const auto a = ofInput(node, 0);
    if (!a || Flags{Step::Reinterpret, Step::Saturate, Step::ToFloat}.has(step)) return a;
    if (step == Step::Negate) return scaled(a, -1);
    if (step == Step::Fract || step == Step::Modulo) return a->isUniform() ? std::nullopt : a;
    // The pixel's integer position is its centre minus a half.
    if (step == Step::Floor && a->steepest() == 1) return sum(a, Slopes{.offset = -0.5});
    if (!kBinarySteps.has(step)) return std::nullopt;
    const auto b = ofInput(node, 1);
    if (step == Step::Add || step == Step::Subtract) return sum(a, scaled(b, step == Step::Add ? 1 : -1));
    if (step == Step::Multiply) return product(a, b);
    const bool dividesEvenly = step == Step::Divide && shapeOf(flow_, node).isFloat() && b && b->isUniform();
    return dividesEvenly ? scaled(a, 1 / b->offset) : std::nullopt;
  }

  const Coordinates& coordinates_;
  const Flow& flow_;
  int work_ = 64;
};

}  // namespace

std::optional<uint32_t> Slopes::axis() const {
  return (slope[0] == 0) != (slope[1] == 0) ? std::optional<uint32_t>(slope[0] == 0) : std::nullopt;
}

double Slopes::steepest() const {
  return isInterpolated || std::isnan(slope[0] + slope[1]) ? kNotKnown
                                                           : std::max(std::abs(slope[0]), std::abs(slope[1]));
}

std::optional<Slopes> slopesOf(const Coordinates& coordinates, NodeId node) { return Evaluator(coordinates).of(node); }

double periodOf(const Coordinates& coordinates, const Spot& spot, uint32_t lane) {
  const Module& module = coordinates.flow.module();
  const Operator which = operatorOf(module, spot.instruction);
  if (which == Operator::Wave) return 2 * std::numbers::pi;
  // A pattern that is made from integers needs at least two of them to repeat.
  if (which != Operator::Modulo && which != Operator::Mask)
    return which == Operator::Fract || spot.followsFract ? 1 : 2;
  const Lane constant = coordinates.flow.constantBehind(spot.instruction, {spot.instruction[spot.word + 1], lane});
  const double modulus = numericConstant(module, constant.id, constant.index).value_or(kNotKnown);
  return which == Operator::Mask ? modulus + 1 : std::abs(modulus);
}

}  // namespace renderscale::passes
