#include "passes/emit/phases.hpp"

#include <cmath>

namespace renderscale::passes {
namespace {

// A stride that was divided and multiplied by the same size comes back only nearly to 1.
constexpr double kNearlyOne = 0.999;
constexpr double kJustOverOne = 1.001;

bool isOnly(Facts facts, Facts among, Facts allowed) { return (facts & among & allowed) == (facts & among); }

}  // namespace

Companions::Description Phases::describe(Field field) const {
  switch (field) {
    case kPhaseX:
    case kPhaseY: return {"rs_phase", kFloat, 0.5};
    case kDirectionX: return {"rs_direction", kInt, 1};
    case kDirectionY: return {"rs_direction", kInt, 2};
    case kKind: return {"rs_kind", kInt, word(Fact::Uniform)};
    case kFromImage: return {"rs_fromImage", kInt, 0};
    default: return {"rs_stride", kFloat, 1};
  }
}

Value Phases::phase(Position position) {
  const auto isOwn = [&](uint32_t axis) {
    const Facts facts = factsOf(position[axis]);
    return (facts & kHistory) == Fact::Position && axisOf(facts) == axis;
  };
  return isOwn(0) && isOwn(1) ? pixel_.phase() : join({phase(position[0], 0), phase(position[1], 1)});
}

Value Phases::direction(Position position) {
  return join({of(position[0], kDirectionX), of(position[1], kDirectionY)});
}

Value Phases::isFromImage(Position position) {
  if (!(factsOf(position[0]) | factsOf(position[1])).has(Fact::FromImage)) return {};
  const Value x = of(position[0], kFromImage);
  return less(0, max(x, of(position[1], kFromImage)));
}

Value Phases::isFine(NodeId node) { return less(of(node, kStride), kNearlyOne); }

Value Phases::shortcut(NodeId node, Field field) {
  const Facts facts = factsOf(node);
  if (field == kKind) {
    const Facts kinds = facts & kKinds;
    if (std::popcount(kinds.bits()) > 1) return {};
    return kinds.empty() ? ofConstants(field) : builder().constant(kInt, word(*kinds.begin()));
  }
  if (field == kFromImage) {
    if (!facts.has(Fact::FromImage)) return ofConstants(field);
    return flow().inputs(node).empty() ? builder().constant(kInt, 1) : Value();
  }
  if (field == kStride) return facts.has(Fact::Multiplied) ? Value() : ofConstants(field);
  if (!facts.has(Fact::Whole)) {
    // The bits of a float make no coordinate, unless a constant may come instead.
    return (facts & kKinds) == Fact::Continuous && field <= kPhaseY ? pixel_.phase(field - kPhaseX)
                                                                    : ofConstants(field);
  }
  const auto axis = axisOf(facts);
  if (axis && (facts & kHistory) == Fact::Position) {
    return field <= kPhaseY ? pixel_.phase(*axis) : ofConstants(kDirectionX + *axis);
  }
  if (field <= kPhaseY) return (facts & kHistory) == Fact::Untraced ? pixel_.phase(field - kPhaseX) : Value();
  return isOnly(facts, kHistory, {Fact::Untraced, Fact::Centre, Fact::Divided}) ? ofConstants(field) : Value();
}

/// Writes only the rules that the facts allow, and chooses between them at run time if both are.
Value Phases::ifKind(NodeId node, Fact kind, Rule then, Rule otherwise) {
  const Facts kinds = factsOf(node).empty() ? Fact::Uniform : factsOf(node) & kKinds;
  if (kinds == kind) return then();
  if (!kinds.has(kind)) return otherwise();
  const Value first = then();
  const Value second = otherwise();
  return first.id == second.id ? first : select(equal(of(node, kKind), word(kind)), first, second);
}

Value Phases::operand(NodeId operation, uint32_t input) {
  const Lane lane = operandOf(flow(), operation, input);
  return builder().import(lane.id)[lane.index];
}

Value Phases::compute(NodeId operation, Field field) {
  if (field == kKind) return kindOf(operation);
  if (field == kFromImage) return fromImage(operation);
  const Step step = stepOf(flow(), operation);
  const auto constant = [&] { return ofConstants(field); };
  const auto fallback = [&] { return untraced(operation, field); };
  if (step < Step::Reinterpret) return fallback();
  if (step >= Step::Arithmetic) return ifKind(operation, Fact::Uniform, constant, fallback);
  const NodeId a = flow().input(operation, 0);
  if (step == Step::Floor || step == Step::Round) return madeWhole(operation, field);
  if (!isBinary(step)) return step == Step::Negate ? flipped(of(a, field), field) : of(a, field);

  if (isRemainder(step, factsOf(a), factsOf(flow().input(operation, 1)))) return of(a, field);

  // Most rules leave a constant's companions as they are, and so needn't ask whether both inputs are k.
  const bool keepsConstants = !isScaling(step) || (field <= kDirectionY && step <= Step::ShiftLeft);
  const auto kIsSecond = [&] { return withK(operation, 1, field); };
  const auto kIsFirst = [&] { return takesKFirst(step) ? withK(operation, 0, field) : fallback(); };
  return ifKind(
      flow().input(operation, 1), Fact::Uniform,
      [&] { return keepsConstants ? kIsSecond() : ifKind(a, Fact::Uniform, constant, kIsSecond); },
      [&] { return ifKind(a, Fact::Uniform, kIsFirst, fallback); });
}

Value Phases::kindOf(NodeId operation) {
  Value kind;
  Facts inputs;
  for (const Edge& edge : flow().inputs(operation)) {
    if (!factsOf(edge.from).hasAny({Fact::Whole, Fact::Continuous})) continue;
    inputs |= factsOf(edge.from);
    const Value next = of(edge.from, kKind);
    kind = kind ? max(kind, next) : next;
  }
  if (!kind) return ofConstants(kKind);
  const bool madeWhole = inputs.has(Fact::Continuous) && !factsOf(operation).has(Fact::Continuous);
  return madeWhole ? min(kind, word(Fact::Whole)) : kind;
}

Value Phases::fromImage(NodeId operation) {
  // What is read at a fixed place is the same for all copies.
  if (stepOf(flow(), operation) == Step::ImageRead) return min(of(operation, kKind), 1);
  Value any;
  for (const Edge& edge : flow().inputs(operation)) {
    if (!factsOf(edge.from).has(Fact::FromImage)) continue;
    const Value next = of(edge.from, kFromImage);
    any = any ? max(any, next) : next;
  }
  return any ? any : ofConstants(kFromImage);
}

Value Phases::untraced(NodeId operation, Field field) {
  if (field <= kPhaseY) return pixel_.phase(field - kPhaseX);
  if (field != kStride) return ofConstants(field);
  // What was multiplied stays so. An id that is a linear index has no one stride; any above 1 will do.
  Value stride = builder().constant(kFloat, flow().inputs(operation).empty() ? 2 : 1);
  for (const Edge& edge : flow().inputs(operation)) {
    if (factsOf(edge.from).has(Fact::Multiplied)) stride = max(stride, of(edge.from, kStride));
  }
  return stride;
}

Value Phases::flipped(Value value, Field field) {
  if (field <= kPhaseY) return 1 - value;
  return field <= kDirectionY ? 0 - value : value;
}

Value Phases::madeWhole(NodeId operation, Field field) {
  const NodeId x = flow().input(operation, 0);
  const bool isScaled = factsOf(x).has(Fact::Multiplied);
  if (field == kStride) {
    return ifKind(
        x, Fact::Continuous, [&] { return ofConstants(field); }, [&] { return max(of(x, kStride), 1); });
  }
  if (field > kPhaseY) return of(x, field);

  const auto fraction = [&] {
    const Value value = operand(operation, 0);
    if (stepOf(flow(), operation) != Step::Round) return fract(value);
    // A tie may have gone either way.
    const Lane result = flow()[operation].value;
    return value - builder().import(result.id)[result.index] + 0.5;
  };
  return ifKind(x, Fact::Continuous, fraction, [&] {
    const Value phase = of(x, field);
    if (!isScaled) return phase;
    // Several native pixels share the new texel, each with a stride of it. The value stands at the start or the
    // centre of its stride, so a quarter more is safely inside.
    const Value stride = of(x, kStride);
    const Value value = operand(operation, 0);
    const Value continuous = (floor(value / stride + 0.25) + phase) * stride;
    const Value ahead = continuous - value;
    const Value shared = fraction() + ahead;
    return select(isFine(x), shared, phase);
  });
}

Value Phases::withK(NodeId operation, uint32_t k, Field field) {
  const Step step = stepOf(flow(), operation);
  const NodeId a = flow().input(operation, 1 - k);
  if (step >= Step::Divide && !isFloat(flow(), operation)) {
    return field <= kPhaseY ? dividedPhase(operation, field) : of(a, field);
  }
  if (isScaling(step)) return multiplied(operation, k, field);
  return step == Step::Subtract && k == 0 ? flipped(of(a, field), field) : of(a, field);
}

Value Phases::multiplied(NodeId operation, uint32_t k, Field field) {
  const Step step = stepOf(flow(), operation);
  const NodeId a = flow().input(operation, 1 - k);
  const Value before = of(a, field);
  if (const auto factor = constantFactor(flow(), operation, k)) {
    if (field == kStride) return before * std::abs(*factor);
    return *factor < 0 ? flipped(before, field) : before;
  }
  if (field != kStride && step == Step::ShiftLeft) return before;
  const Value by = operand(operation, k);
  if (field != kStride) {
    const Value reversed = flipped(before, field);
    return select(less(by, 0), reversed, before);
  }
  const Value size = abs(toFloat(step == Step::ShiftLeft ? 1 << by : by));
  return step == Step::Divide ? before / size : before * size;
}

/// (a mod k + phase) / k. The remainder comes from the quotient, because Vulkan leaves that of a negative number open.
Value Phases::dividedPhase(NodeId operation, Field field) {
  const NodeId a = flow().input(operation, 0);
  const Lane result = flow()[operation].value;
  const Value by = operand(operation, 1);
  const Value k = stepOf(flow(), operation) == Step::ShiftRight ? 1 << by : by;
  const Value whole = builder().import(result.id)[result.index] * k;
  const Value divisor = toFloat(k);
  const Value part = toFloat(operand(operation, 0) - whole) / divisor;
  const Value floored = part - floor(part);
  const Value phase = floored + of(a, field) / divisor;
  if (!factsOf(a).has(Fact::Multiplied)) return phase;
  const Value own = untraced(operation, field);
  return select(less(of(a, kStride), kJustOverOne), phase, own);
}

}  // namespace renderscale::passes
