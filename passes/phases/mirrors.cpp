#include "passes/phases/mirrors.hpp"

#include <cmath>

namespace renderscale::passes {
namespace {

constexpr int kMaxSteps = 32;

}  // namespace

std::optional<Mirror> mirrorOf(const Coordinates& coordinates, NodeId node, uint32_t axis) {
  const Flow& flow = coordinates.flow;
  const auto kindOf = [&](NodeId other) { return coordinates.facts[other] & kKinds; };
  Mirror mirror;
  bool hasArithmetic = false;
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    const Facts facts = coordinates.facts[node];
    const Facts wanted =
        mirror.floor != Flow::kUndefined ? Fact::IsFragCoord : Facts{Fact::IsPixel, Fact::IsPixelAsFloat};
    if (wanted.hasAll(facts & kIdentities) && axisOf(facts) == axis) return mirror;

    uint32_t next = 0;
    if (isStep(flow, node, Step::Floor) && kindOf(flow.input(node, 0)) == Fact::Continuous) {
      const bool roundsUp = flow.module().glslOpcode(instructionOf(flow, node)) == GLSLstd450Ceil;
      if (hasArithmetic || roundsUp || mirror.floor != Flow::kUndefined) return std::nullopt;
      mirror.floor = node;
    } else if (isStep(flow, node, Step::Negate)) {
      hasArithmetic = true;
      mirror.isNegated ^= true;
    } else if (isStep(flow, node, {Step::Add, Step::Subtract, Step::Multiply})) {
      hasArithmetic = true;
      next = kindOf(flow.input(node, 0)) == Fact::Uniform;
      if (kindOf(flow.input(node, 1 - next)) != Fact::Uniform) return std::nullopt;
      mirror.isNegated ^= isStep(flow, node, Step::Subtract) && next == 1;
      if (isStep(flow, node, Step::Multiply)) {
        const auto factor = constantFactor(flow, node, 1 - next);
        if (factor ? std::abs(*factor) != 1 : mirror.product != Flow::kUndefined) return std::nullopt;
        mirror.isNegated ^= factor == -1;
        if (!factor) mirror = {mirror.isNegated, node, 1 - next, mirror.floor};
      }
    } else if (flow[node].form != Form::Copy && !isStep(flow, node, {Step::Reinterpret, Step::ToFloat, Step::Floor})) {
      return std::nullopt;
    }
    node = flow.input(node, next);
  }
  return std::nullopt;
}

}  // namespace renderscale::passes
