// The rules for steps with one input. A conversion keeps the phase, and a negation flips it. Making a continuous value
// whole gives it a phase: int(10.6) is 10 at phase 0.6.
#include "passes/phases/rules/rule.hpp"

namespace renderscale::passes {
namespace {

Facts kept(Facts a) { return a & (kKinds | kPhaseFacts); }

/// Whether the result's type can hold the position of every pixel.
bool isWideEnough(const Case& step) {
  const Shape result = shapeOf(step.flow, step.node);
  return result.width >= (result.isFloat() ? 32 : 16);
}

Facts reinterpreted(const Case& step) {
  return kept(step.inputs[0]) | (isWideEnough(step) ? step.inputs[0] & kIdentities : Fact::IsOther);
}

/// A pixel's position is never out of range, so saturating it changes nothing.
Facts saturated(const Case& step) {
  const Facts tested = step.inputs[1] & kIdentities;
  const bool isInRange = Facts{Fact::IsFragCoord, Fact::IsPixelAsFloat}.hasAll(tested);
  return kept(step.inputs[0]) | (isInRange ? step.inputs[0] & kIdentities : Fact::IsOther);
}

Facts madeFloat(const Case& step) {
  const bool isPixel = isWideEnough(step) && isCertainly(step.inputs[0], Fact::IsPixel);
  return asWhole(step.inputs[0]) | (isPixel ? Fact::IsPixelAsFloat : Fact::IsOther);
}

Facts fractional(const Case& step) { return kept(step.inputs[0]) | Fact::IsOther; }

Facts negated(const Case& step) {
  const Facts a = step.inputs[0];
  return (step.isFloat() ? kept(a) : asWhole(a)) | when(a.has(Fact::Whole), Fact::Flipped) | Fact::IsOther;
}
Value negate(Phases& phases, NodeId node, Aspect aspect) { return flip(phases.ofInput(node, 0, aspect), aspect); }

Facts madeWhole(const Case& step) {
  const Facts a = step.inputs[0];
  const bool floorsFragCoord = step.step() == Step::Floor && isCertainly(a, Fact::IsFragCoord);
  const bool roundsUp = step.flow.module().glslOpcode(instructionOf(step.flow, step.node)) == GLSLstd450Ceil;
  const bool isPixel = isWideEnough(step) && ((floorsFragCoord && !roundsUp) || isCertainly(a, Fact::IsPixelAsFloat));
  const Fact identity = step.isFloat() ? Fact::IsPixelAsFloat : Fact::IsPixel;
  return (a & (kPhaseFacts | Fact::Uniform | Fact::Whole)) |
         when(a.has(Fact::Continuous), Facts{Fact::Whole, floorsFragCoord ? Fact::Position : Fact::Fraction}) |
         (isPixel ? identity : Fact::IsOther);
}
Value makeWhole(Phases& phases, NodeId node, Aspect aspect) {
  const NodeId x = phases.flow().input(node, 0);
  if (aspect == Aspect::Stride) {
    return phases.ifKind(
        x, Fact::Continuous, [&] { return phases.ofConstants(aspect); }, [&] { return max(phases.of(x, aspect), 1); });
  }
  if (!isPhase(aspect)) return phases.of(x, aspect);

  const auto fraction = [&] {
    const Value value = phases.operand(node, 0);
    // For a rounding, use the shader's own result, since a tie may have gone either way.
    return stepOf(phases.flow(), node) == Step::Round ? value - phases.result(node) + 0.5 : fract(value);
  };
  return phases.ifKind(x, Fact::Continuous, fraction, [&] {
    const Value phase = phases.of(x, aspect);
    if (!phases.factsOf(x).has(Fact::Multiplied)) return phase;
    // The stride is below 1, so several native pixels share the new texel, and each covers one stride of it. The value
    // lies at the start or the centre of its stride, so adding a quarter puts it safely inside before the floor.
    const Value stride = phases.of(x, Aspect::Stride);
    const Value value = phases.operand(node, 0);
    const Value continuous = (floor(value / stride + 0.25) + phase) * stride;
    const Value ahead = continuous - value;
    const Value shared = fraction() + ahead;
    return select(phases.isFine(x), shared, phase);
  });
}

}  // namespace

const Rule kReinterpretRule{reinterpreted, keepCompanion};
const Rule kSaturateRule{saturated, keepCompanion};
const Rule kToFloatRule{madeFloat, keepCompanion};
const Rule kFractRule{fractional, keepCompanion};
const Rule kNegateRule{negated, negate};
const Rule kMakeWholeRule{madeWhole, makeWhole};

}  // namespace renderscale::passes
