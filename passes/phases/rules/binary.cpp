// What all steps with two inputs share. Their rules cover only a whole value and a uniform one. An untyped register may
// hold the one kind on one path and the other on another, so each possible pair of kinds is tried.
#include "passes/phases/rules/rule.hpp"

namespace renderscale::passes {

Facts factsOfBinary(const Case& step, const UniformRule& rule, Facts a, Facts b) {
  Facts result;
  if ((a | b).has(Fact::Continuous)) {
    if (step.isFloat()) {
      result |= Fact::Continuous;
    } else {
      a = asWhole(a);
      b = asWhole(b);
    }
  }
  result |= when(a.has(Fact::Uniform) && b.has(Fact::Uniform), kConstant);
  if (a.has(Fact::Whole) && b.has(Fact::Whole)) result |= step.noRuleFits() | ((a | b) & Fact::Multiplied);
  if (a.has(Fact::Whole) && b.has(Fact::Uniform)) result |= rule.facts(step, a, 1);
  if (a.has(Fact::Uniform) && b.has(Fact::Whole)) {
    result |= kCommutingSteps.has(step.step()) ? rule.facts(step, b, 0) : step.noRuleFits() | (b & Fact::Multiplied);
  }
  return result;
}

Value codeOfBinary(Phases& phases, NodeId node, Aspect aspect, const UniformRule& rule) {
  const Step step = stepOf(phases.flow(), node);
  const NodeId a = phases.flow().input(node, 0);
  const auto constant = [&] { return phases.ofConstants(aspect); };
  const auto noRuleFits = [&] { return phases.fallBack(node, aspect); };
  const auto secondIsUniform = [&] { return rule.code(phases, node, 1, aspect); };
  const auto firstIsUniform = [&] {
    return kCommutingSteps.has(step) ? rule.code(phases, node, 0, aspect) : noRuleFits();
  };

  // Most rules leave a constant's companions as they are, so they need not test whether both inputs are uniform.
  const bool multiplies = step == Step::Multiply || step == Step::ShiftLeft;
  const bool changesConstants = kDivisions.has(step) || (multiplies && aspect == Aspect::Stride);
  return phases.ifKind(
      phases.flow().input(node, 1), Fact::Uniform,
      [&] { return changesConstants ? phases.ifKind(a, Fact::Uniform, constant, secondIsUniform) : secondIsUniform(); },
      [&] { return phases.ifKind(a, Fact::Uniform, firstIsUniform, noRuleFits); });
}

}  // namespace renderscale::passes
