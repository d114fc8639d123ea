// A phase rule from docs/phases.md has two halves, which must agree and so stand side by side. One works out the facts
// of a step's result from the facts of its inputs. The other writes the code that computes the result's companions,
// where the facts leave more than one possibility. In the rules, a stands for a whole value and k for a uniform one.
#pragma once

#include "passes/analysis/built_ins.hpp"
#include "passes/phases/phases.hpp"

namespace renderscale::passes {

/// A step, with the facts of its inputs.
struct Case {
  const Flow& flow;
  const KernelTraits& kernel;
  NodeId node;
  std::span<const Facts> inputs;

  [[nodiscard]] Step step() const { return stepOf(flow, node); }
  [[nodiscard]] bool isFloat() const { return shapeOf(flow, node).isFloat(); }
  /// The facts of a whole value that no rule fits. If it is made of a kernel's ids alone, it is taken to name a texel
  /// of this invocation, and is Swizzled. Otherwise it is Untraced.
  [[nodiscard]] Facts noRuleFits() const;
};

struct Rule {
  /// It need not hand on the inputs' kSources, since the caller does that.
  Facts (*facts)(const Case& step);
  Value (*code)(Phases& phases, NodeId node, Aspect aspect);
};

#define RENDERSCALE_RULE(step, rule) extern const Rule rule;
RENDERSCALE_STEPS(RENDERSCALE_RULE)
#undef RENDERSCALE_RULE

inline const Rule& ruleFor(Step step) {
#define RENDERSCALE_RULE(step, rule) &(rule),
  static constexpr std::array kRules{RENDERSCALE_STEPS(RENDERSCALE_RULE)};
#undef RENDERSCALE_RULE
  return *kRules[word(step)];
}

// What several rules share.

/// The code of a rule that keeps the companions of its first input, and that of a rule that falls back on the pixel's.
inline Value keepCompanion(Phases& phases, NodeId node, Aspect aspect) { return phases.ofInput(node, 0, aspect); }
inline Value ownCompanion(Phases& phases, NodeId node, Aspect aspect) { return phases.fallBack(node, aspect); }

/// The facts of a value as an operand of integer arithmetic. An untyped register may hold a float on other paths, but
/// not when it is used here.
inline Facts asWhole(Facts a) {
  if ((a & kKinds) == Fact::Continuous) return {Fact::Whole, Fact::Untraced};
  return (a & (kPhaseFacts | Fact::Uniform | Fact::Whole)) | when(a.has(Fact::Continuous), Fact::Whole);
}

inline Facts factsOfPixel(const Case& step) {
  return Facts{Fact::Whole, Fact::Position, Fact::IsPixel} | when(step.kernel.idsAreIndices, Fact::Multiplied);
}

/// Whether the two values are a group's start and a local id on the same axis, whose sum is the global id.
inline bool makePixel(Facts a, Facts b) {
  if (isCertainly(b, Fact::IsGroupStart)) std::swap(a, b);
  return isCertainly(a, Fact::IsGroupStart) && isCertainly(b, Fact::IsLocal) && axisOf(a) == axisOf(b);
}

/// The two halves of a rule for a whole value and a uniform one. The argument `uniform` says which input is the uniform
/// one. binary.cpp makes a Rule of them, by trying each kind that the inputs may have.
struct UniformRule {
  Facts (*facts)(const Case& step, Facts whole, uint32_t uniform);
  Value (*code)(Phases& phases, NodeId node, uint32_t uniform, Aspect aspect);
};
Facts factsOfBinary(const Case& step, const UniformRule& rule, Facts a, Facts b);
Value codeOfBinary(Phases& phases, NodeId node, Aspect aspect, const UniformRule& rule);

}  // namespace renderscale::passes
