#include "passes/phases/phases.hpp"

#include "passes/phases/rules/rule.hpp"

namespace renderscale::passes {
namespace {

// A stride that was divided and multiplied by the same size comes back only nearly to 1.
constexpr double kNearlyOne = 0.999;

constexpr Facts kOwnPhase{Fact::Untraced, Fact::Swizzled};

}  // namespace

Companions::Description Phases::describe(Field field) const {
  switch (static_cast<Aspect>(field)) {
    case Aspect::PhaseX:
    case Aspect::PhaseY: return {"rs_phase", kFloat, 0.5};
    case Aspect::DirectionX: return {"rs_direction", kInt, 1};
    case Aspect::DirectionY: return {"rs_direction", kInt, 2};
    case Aspect::Kind: return {"rs_kind", kInt, word(Fact::Uniform)};
    case Aspect::FromImage: return {"rs_fromImage", kInt, 0};
    case Aspect::Stride: break;
  }
  return {"rs_stride", kFloat, 1};
}

Value Phases::phase(Position position) {
  const auto isOwn = [&](uint32_t axis) {
    const Facts history = factsOf(position[axis]) & kHistory;
    return history == Fact::Swizzled || (history == Fact::Position && axisOf(factsOf(position[axis])) == axis);
  };
  return isOwn(0) && isOwn(1) ? pixel_.phase() : join({phase(position[0], 0), phase(position[1], 1)});
}

Value Phases::direction(Position position) {
  const std::array both{of(position[0], Aspect::DirectionX), of(position[1], Aspect::DirectionY)};
  const bool isOwn =
      both[0].id == ofConstants(Aspect::DirectionX).id && both[1].id == ofConstants(Aspect::DirectionY).id;
  return isOwn ? Value() : join(both);
}

Value Phases::isFromImage(Position position) {
  if (!coordinates_.factsOf(position).has(Fact::FromImage)) return {};
  const Value x = of(position[0], Aspect::FromImage);
  return less(0, max(x, of(position[1], Aspect::FromImage)));
}

Value Phases::isFine(NodeId node) { return less(of(node, Aspect::Stride), kNearlyOne); }

Value Phases::shortcut(NodeId node, Field field) {
  const auto aspect = static_cast<Aspect>(field);
  const Facts facts = factsOf(node);
  switch (aspect) {
    case Aspect::Kind: {
      const Facts kinds = facts & kKinds;
      if (std::popcount(kinds.bits()) > 1) return {};
      return kinds.empty() ? ofConstants(aspect) : builder().constant(kInt, word(*kinds.begin()));
    }
    case Aspect::FromImage:
      if (!facts.has(Fact::FromImage)) return ofConstants(aspect);
      return flow().inputs(node).empty() ? builder().constant(kInt, 1) : Value();
    case Aspect::Stride: return facts.has(Fact::Multiplied) ? Value() : ofConstants(aspect);
    case Aspect::PhaseX:
    case Aspect::PhaseY:
    case Aspect::DirectionX:
    case Aspect::DirectionY: break;
  }
  return knownPlace(facts, aspect);
}

/// Returns a phase or a direction if the facts show it to be the same on all paths.
Value Phases::knownPlace(Facts facts, Aspect aspect) {
  // A continuous value can reach a coordinate only as raw bits, which is senseless unless a constant may come instead.
  if (!facts.has(Fact::Whole))
    return (facts & kKinds) == Fact::Continuous && isPhase(aspect) ? ownPhase(aspect) : ofConstants(aspect);
  const Facts history = facts & kHistory;
  if (const auto axis = axisOf(facts); axis && history == Fact::Position) {
    return isPhase(aspect) ? pixel_.phase(*axis) : ofConstants(*axis == 0 ? Aspect::DirectionX : Aspect::DirectionY);
  }
  if (isPhase(aspect)) return kOwnPhase.hasAll(history) ? ownPhase(aspect) : Value();
  return (kOwnPhase | Facts{Fact::Centre, Fact::Divided}).hasAll(history) ? ofConstants(aspect) : Value();
}

Value Phases::ifKind(NodeId node, Fact kind, llvm::function_ref<Value()> then, llvm::function_ref<Value()> otherwise) {
  const Facts kinds = factsOf(node).empty() ? Fact::Uniform : factsOf(node) & kKinds;
  if (kinds == kind) return then();
  if (!kinds.has(kind)) return otherwise();
  const Value first = then();
  const Value second = otherwise();
  return first.id == second.id ? first : select(equal(of(node, Aspect::Kind), word(kind)), first, second);
}

Value Phases::operand(NodeId operation, uint32_t input) {
  const Lane lane = operandOf(flow(), operation, input);
  const Id changed = changes_.word(instructionOf(flow(), operation), wordOf(flow(), operation, input));
  return builder().import(changed, flow().module().typeOf(lane.id))[lane.index];
}

Value Phases::result(NodeId operation) {
  const Lane lane = flow()[operation].value;
  return builder().import(lane.id)[lane.index];
}

Value Phases::compute(NodeId operation, Field field) {
  const auto aspect = static_cast<Aspect>(field);
  if (aspect == Aspect::Kind) return kindOf(operation);
  if (aspect == Aspect::FromImage) return fromImage(operation);
  return ruleFor(stepOf(flow(), operation)).code(*this, operation, aspect);
}

Value Phases::kindOf(NodeId operation) {
  if (stepOf(flow(), operation) == Step::Saturate) return ofInput(operation, 0, Aspect::Kind);
  Value kind;
  Facts inputs;
  for (const Edge& edge : flow().inputs(operation)) {
    if (!factsOf(edge.from).hasAny({Fact::Whole, Fact::Continuous})) continue;
    inputs |= factsOf(edge.from);
    const Value next = of(edge.from, Aspect::Kind);
    kind = kind ? max(kind, next) : next;
  }
  if (!kind) return ofConstants(Aspect::Kind);
  const bool madeWhole = inputs.has(Fact::Continuous) && !factsOf(operation).has(Fact::Continuous);
  return madeWhole ? min(kind, word(Fact::Whole)) : kind;
}

Value Phases::fromImage(NodeId operation) {
  // A texel that is read at a fixed place is the same for all copies.
  if (stepOf(flow(), operation) == Step::ImageRead) return min(of(operation, Aspect::Kind), 1);
  Value any;
  for (const Edge& edge : flow().inputs(operation)) {
    if (!factsOf(edge.from).has(Fact::FromImage)) continue;
    const Value next = of(edge.from, Aspect::FromImage);
    any = any ? max(any, next) : next;
  }
  return any ? any : ofConstants(Aspect::FromImage);
}

Value Phases::fallBack(NodeId operation, Aspect aspect) {
  if (isPhase(aspect)) return ownPhase(aspect);
  if (aspect != Aspect::Stride) return ofConstants(aspect);
  // A value that was multiplied keeps its stride. An id that is a linear index has no single stride, so use any above
  // 1.
  Value stride = builder().constant(kFloat, flow().inputs(operation).empty() ? 2 : 1);
  for (const Edge& edge : flow().inputs(operation)) {
    if (factsOf(edge.from).has(Fact::Multiplied)) stride = max(stride, of(edge.from, aspect));
  }
  return stride;
}

}  // namespace renderscale::passes
