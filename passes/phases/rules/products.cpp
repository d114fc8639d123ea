// a * k keeps the phase of a, or flips it if k is negative. An integer a / k has the phase (a mod k + phase) / k: if a
// is 7 at phase 0.25, then a / 2 is 3 at phase 0.625.
//
// A whole float may be multiplied and divided in any order. Its stride collects the factors, and the phase changes only
// when the float is made whole again.
#include <cmath>

#include "passes/phases/rules/rule.hpp"

namespace renderscale::passes {
namespace {

// A stride that was divided and multiplied by the same size comes back only nearly to 1.
constexpr double kJustOverOne = 1.001;

/// Two kinds of value keep their phase whatever the factor: one that is the same in a whole group, such as a tile's
/// start, and a linear index that is divided to find its row.
bool keepsPhase(Step step, Facts whole) {
  const bool isPerGroup = whole.hasAny(kFromIds) && !whole.has(Fact::FromInvocation);
  return isPerGroup || (kDivisions.has(step) && (whole & kFromIds) == Fact::FromIndex);
}

Facts multiplied(const Case& step, Facts whole, uint32_t uniform) {
  const Facts kept = (whole & kPhaseFacts) | Fact::Whole;
  if (keepsPhase(step.step(), whole)) return kept;
  const auto factor = constantFactor(step.flow, step.node, uniform);
  if (!factor) return kept | Fact::Multiplied | when(step.step() != Step::ShiftLeft, Fact::Rescaled);
  return kept | when(*factor < 0, Fact::Flipped) | when(std::abs(*factor) != 1, Fact::Multiplied) |
         when(std::abs(*factor) < 1, Fact::Divided);
}
Value multiply(Phases& phases, NodeId node, uint32_t uniform, Aspect aspect) {
  const Step step = stepOf(phases.flow(), node);
  const Value before = phases.ofInput(node, 1 - uniform, aspect);
  if (keepsPhase(step, phases.factsOfInput(node, 1 - uniform))) return before;
  if (const auto factor = constantFactor(phases.flow(), node, uniform)) {
    if (aspect == Aspect::Stride) return before * std::abs(*factor);
    return *factor < 0 ? flip(before, aspect) : before;
  }
  if (aspect != Aspect::Stride && step == Step::ShiftLeft) return before;
  const Value by = phases.operand(node, uniform);
  if (aspect != Aspect::Stride) {
    const Value reversed = flip(before, aspect);
    return select(less(by, 0), reversed, before);
  }
  const Value size = abs(toFloat(step == Step::ShiftLeft ? 1 << by : by));
  return step == Step::Divide ? before / size : before * size;
}
constexpr UniformRule kMultiply{multiplied, multiply};

/// Whether a quotient may be the same in a whole group. Its phase must then be the same in that group too.
bool mayNameGroup(const Flow& flow, const KernelTraits& kernel, NodeId node) {
  if (!kernel.needsUniformGroups) return false;
  const auto [across, down] = kernel.groupSize.fixed;
  return constantFactor(flow, node, 1).value_or(0) * (down > 1 ? std::min(across, down) : across) <= 1;
}

Facts divided(const Case& step, Facts whole, uint32_t /*uniform*/) {
  const Facts kept = (whole & kPhaseFacts) | Fact::Whole;
  if (keepsPhase(step.step(), whole)) return kept;
  if (mayNameGroup(step.flow, step.kernel, step.node)) return step.noRuleFits();
  return kept | Fact::Divided | when(whole.has(Fact::Multiplied), step.noRuleFits());
}
/// The remainder is computed from the quotient, because Vulkan leaves the remainder of a negative number undefined.
Value divide(Phases& phases, NodeId node, uint32_t /*uniform*/, Aspect aspect) {
  const Step step = stepOf(phases.flow(), node);
  const Facts whole = phases.factsOfInput(node, 0);
  if (!isPhase(aspect) || keepsPhase(step, whole)) return keepCompanion(phases, node, aspect);
  if (mayNameGroup(phases.flow(), phases.kernel(), node)) return phases.fallBack(node, aspect);
  const Value by = phases.operand(node, 1);
  const Value k = step == Step::ShiftRight ? 1 << by : by;
  const Value multiple = phases.result(node) * k;
  const Value divisor = toFloat(k);
  const Value part = toFloat(phases.operand(node, 0) - multiple) / divisor;
  // Only a signed division rounds a negative number up.
  const Value floored = instructionOf(phases.flow(), node).is(Op::OpSDiv) ? fract(part) : part;
  const Value phase = floored + phases.ofInput(node, 0, aspect) / divisor;
  if (!whole.has(Fact::Multiplied)) return phase;
  const Value own = phases.fallBack(node, aspect);
  return select(less(phases.ofInput(node, 0, Aspect::Stride), kJustOverOne), phase, own);
}
constexpr UniformRule kDivide{divided, divide};

bool startsGroup(const Case& step, uint32_t uniform) {
  const Facts group = step.inputs[1 - uniform];
  if (!isCertainly(group, Fact::IsGroup) || step.isFloat() || (step.step() == Step::ShiftLeft && uniform == 0))
    return false;
  const uint32_t axis = axisOf(group).value_or(0);
  const GroupSize& size = step.kernel.groupSize;
  if (size.fixed[axis] != 0 && constantFactor(step.flow, step.node, uniform) == size.fixed[axis]) return true;
  const Lane constant = constantOperandOf(step.flow, step.node, uniform);
  return step.step() == Step::Multiply && constant.id != 0 &&
         (constant.id == size.constants[axis] || (constant.id == size.vector && constant.index == axis));
}

Fact identityOfProduct(const Case& step) {
  if (startsGroup(step, 1) || startsGroup(step, 0)) return Fact::IsGroupStart;
  const bool firstIsUniform = step.step() == Step::Multiply && (step.inputs[0] & kKinds) == Fact::Uniform;
  const bool startsTile = (step.inputs[firstIsUniform] & kIdentities) == Fact::IsQuotient &&
                          (step.inputs[!firstIsUniform] & kKinds) == Fact::Uniform;
  return startsTile ? Fact::IsTileStart : Fact::IsOther;
}

Facts factsOfProduct(const Case& step) {
  return factsOfBinary(step, kMultiply, step.inputs[0], step.inputs[1]) | identityOfProduct(step);
}
Value codeOfProduct(Phases& phases, NodeId node, Aspect aspect) {
  return codeOfBinary(phases, node, aspect, kMultiply);
}

Facts factsOfQuotient(const Case& step) {
  const bool numbersTiles = !step.isFloat() && (step.inputs[1] & kKinds) == Fact::Uniform;
  return factsOfBinary(step, step.isFloat() ? kMultiply : kDivide, step.inputs[0], step.inputs[1]) |
         (numbersTiles ? Fact::IsQuotient : Fact::IsOther);
}
Value codeOfQuotient(Phases& phases, NodeId node, Aspect aspect) {
  return codeOfBinary(phases, node, aspect, shapeOf(phases.flow(), node).isFloat() ? kMultiply : kDivide);
}

}  // namespace

const Rule kMultiplyRule{factsOfProduct, codeOfProduct};
const Rule kDivideRule{factsOfQuotient, codeOfQuotient};

}  // namespace renderscale::passes
