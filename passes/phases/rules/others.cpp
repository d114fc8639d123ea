// The rule for all other arithmetic, and for reads from memory. The result gets the pixel's own phase, unless all its
// inputs are uniform.
#include <algorithm>

#include "passes/phases/rules/rule.hpp"

namespace renderscale::passes {
namespace {

/// If a group's size is a power of two, OR adds a local id to the group's start just as + does.
bool orsPixel(const Case& step) {
  return step.inputs.size() == 2 && makePixel(step.inputs[0], step.inputs[1]) &&
         instructionOf(step.flow, step.node).is(Op::OpBitwiseOr) &&
         std::has_single_bit(step.kernel.groupSize.fixed[axisOf(step.inputs[0]).value_or(0)]);
}

Facts computed(const Case& step) {
  if (orsPixel(step)) return factsOfPixel(step);
  Facts any;
  bool allUniform = true;
  bool noneContinuous = true;
  for (const Facts input : step.inputs) {
    any |= input;
    allUniform &= input.has(Fact::Uniform);
    noneContinuous &= input.hasAny({Fact::Uniform, Fact::Whole});
  }
  const bool reads = step.step() == Step::ImageRead || step.step() == Step::BufferRead;
  const bool continuous =
      any.has(Fact::Continuous) && step.step() != Step::BufferRead && step.step() != Step::Threshold && step.isFloat();
  const bool whole = continuous ? noneContinuous && any.has(Fact::Whole) : any.hasAny({Fact::Whole, Fact::Continuous});
  return when(allUniform, kConstant) | when(continuous, Fact::Continuous) | Fact::IsOther |
         when(whole, reads ? Facts{Fact::Whole, Fact::Untraced} : step.noRuleFits()) |
         when(step.step() == Step::ImageRead && (continuous || whole), Fact::FromImage) |
         when(!reads, any & Fact::Multiplied);
}
Value compute(Phases& phases, NodeId node, Aspect aspect) {
  return phases.ifKind(
      node, Fact::Uniform, [&] { return phases.ofConstants(aspect); }, [&] { return phases.fallBack(node, aspect); });
}

}  // namespace

const Rule kArithmeticRule{computed, compute};

Facts Case::noRuleFits() const {
  const auto isNoId = [](Facts input) { return input.hasAny({Fact::Untraced, Fact::Continuous}); };
  return {Fact::Whole, kernel.isKernel && std::ranges::none_of(inputs, isNoId) ? Fact::Swizzled : Fact::Untraced};
}

}  // namespace renderscale::passes
