// a + k, a - k, a mod k, masks and limits keep the phase of a. k - a flips it: if a is 10 at phase 0.25, then 319 - a
// is 309 at phase 0.75. In a sum, a displacement counts as k too.
#include "passes/phases/rules/rule.hpp"

namespace renderscale::passes {
namespace {

bool isSubtrahend(Step step, uint32_t uniform) { return step == Step::Subtract && uniform == 0; }

Facts moved(const Case& step, Facts whole, uint32_t uniform) {
  return (whole & kPhaseFacts) | Fact::Whole | when(isSubtrahend(step.step(), uniform), Fact::Flipped);
}
Value move(Phases& phases, NodeId node, uint32_t uniform, Aspect aspect) {
  const Value before = phases.ofInput(node, 1 - uniform, aspect);
  return isSubtrahend(stepOf(phases.flow(), node), uniform) ? flip(before, aspect) : before;
}
constexpr UniformRule kMove{moved, move};

Facts factsOfMove(const Case& step) {
  return factsOfBinary(step, kMove, step.inputs[0], step.inputs[1]) | Fact::IsOther;
}
Value codeOfMove(Phases& phases, NodeId node, Aspect aspect) { return codeOfBinary(phases, node, aspect, kMove); }

/// A displacement is a whole value that comes only from images, such as a motion vector or the start of a tile. It
/// moves a position just as k does. If one input is a displacement and the other is whole, this returns the first's
/// index.
std::optional<uint32_t> displacementIn(Facts a, Facts b) {
  const auto isOne = [](Facts input) { return (input & kSources) == Fact::FromImage && !input.has(Fact::Continuous); };
  if (isOne(a) == isOne(b) || ((isOne(a) ? b : a) & kKinds) != Fact::Whole) return std::nullopt;
  return isOne(b);
}

Facts factsOfSum(const Case& step) {
  const auto by = displacementIn(step.inputs[0], step.inputs[1]);
  return by ? moved(step, step.inputs[1 - *by], *by) | Fact::IsOther : factsOfMove(step);
}
Value codeOfSum(Phases& phases, NodeId node, Aspect aspect) {
  const auto by = displacementIn(phases.factsOfInput(node, 0), phases.factsOfInput(node, 1));
  return by ? move(phases, node, *by, aspect) : codeOfMove(phases, node, aspect);
}

Facts added(const Case& step) {
  return !step.isFloat() && makePixel(step.inputs[0], step.inputs[1]) ? factsOfPixel(step) : factsOfSum(step);
}

/// Whether a - b has the form a - a / k * k.
bool isRemainder(Facts a, Facts b) {
  return (b & kIdentities) == Fact::IsTileStart && !a.has(Fact::Uniform) && (a & kFromIds) == (b & kFromIds);
}
Facts subtracted(const Case& step) {
  if (!isRemainder(step.inputs[0], step.inputs[1])) return factsOfSum(step);
  return factsOfBinary(step, kMove, step.inputs[0], kConstant) | Fact::IsOther;
}
Value subtract(Phases& phases, NodeId node, Aspect aspect) {
  return isRemainder(phases.factsOfInput(node, 0), phases.factsOfInput(node, 1)) ? keepCompanion(phases, node, aspect)
                                                                                 : codeOfSum(phases, node, aspect);
}

/// A tile's number is still a tile's number after it has been clamped.
Facts limited(const Case& step) {
  const bool firstIsUniform = (step.inputs[0] & kKinds) == Fact::Uniform;
  const bool isQuotient = (step.inputs[firstIsUniform] & kIdentities) == Fact::IsQuotient &&
                          (step.inputs[!firstIsUniform] & kKinds) == Fact::Uniform;
  return factsOfMove(step).without(kIdentities) | (isQuotient ? Fact::IsQuotient : Fact::IsOther);
}

}  // namespace

const Rule kAddRule{added, codeOfSum};
const Rule kSubtractRule{subtracted, subtract};
const Rule kLimitRule{limited, codeOfMove};
const Rule kModuloRule{factsOfMove, codeOfMove};

}  // namespace renderscale::passes
