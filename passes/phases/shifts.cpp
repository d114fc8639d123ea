#include "passes/phases/shifts.hpp"

#include <algorithm>

#include <llvm/ADT/Sequence.h>

#include "passes/emit/texels.hpp"

namespace renderscale::passes {
namespace {

constexpr size_t kMaxOperandWords = 5;
constexpr Flags<Step> kRecomputable =
    kBinarySteps.without({Step::ShiftLeft, Step::ShiftRight}) | Flags{Step::Negate, Step::Fract, Step::Arithmetic};

bool isPlainFloat(Shape shape) { return shape.isFloat() && shape.width == 32; }

}  // namespace

bool Shifts::isRecomputed(NodeId node) const {
  return isStep(flow(), node, kRecomputable) && !startsShift(stepOf(flow(), node)) &&
         isPlainFloat(shapeOf(flow(), node)) && instructionOf(flow(), node).from(3).size() <= kMaxOperandWords &&
         !writesSecondResult(flow().module(), instructionOf(flow(), node));
}

/// The result is empty if the lane doesn't move.
Value Shifts::movedLane(NodeId node, uint32_t axis, llvm::function_ref<Value()> original) {
  // Recompilers keep floats in integer registers.
  const auto onlyMoves = [&] {
    return flow()[node].form == Form::Copy ||
           (isStep(flow(), node, Step::Reinterpret) && instructionOf(flow(), node).is(Op::OpBitcast));
  };
  for (int moves = 0; moves < 16 && onlyMoves(); ++moves) node = flow().input(node, 0);
  if (!moves(node)) return {};
  if (isRecomputed(node)) return of(node, kMoved + axis);
  const Value shift = shiftOf(node, axis);
  return shift.id != noShift().id ? original() + shift : Value();
}

Value Shifts::moved(Instruction user, Id operand, Value value, Flags<uint32_t> lanes) {
  std::array<Value, 4> parts{};
  for (const uint32_t lane : lanes) {
    parts[lane] = movedLane(flow().traced(user, {operand, lane}), lane % 2, [&] { return value[lane]; });
  }
  if (std::ranges::none_of(parts, [](Value part) { return !!part; })) return value;
  for (const uint32_t lane : llvm::seq<uint32_t>(0, value.shape.lanes)) {
    if (!parts[lane]) parts[lane] = value[lane];
  }
  return named("rs_moved", join({parts.data(), value.shape.lanes}));
}

Value Shifts::compute(NodeId operation, Field field) {
  const uint32_t axis = field % 2;
  if (field >= kMoved) return recompute(operation, axis);
  const Step step = stepOf(flow(), operation);
  if (step == Step::Reinterpret || step == Step::Saturate) return shiftOf(flow().input(operation, 0), axis);
  if (!isRecomputed(operation))
    return startsShift(step) && shapeOf(flow(), operation).isFloat() ? shiftAt(operation, axis) : noShift();
  const Lane result = flow()[operation].value;
  const Value original = builder().import(result.id)[result.index];
  const Value again = of(operation, kMoved + axis);
  // An infinity minus itself would be NaN.
  const Value difference = again - original;
  return select(equal(again, original), 0, difference);
}

Value Shifts::recompute(NodeId operation, uint32_t axis) {
  const Module& module = flow().module();
  const as::Operation instruction = instructionOf(flow(), operation);
  const uint32_t lane = flow()[operation].value.index;
  const Words operands = instruction.from(3);
  const bool isOneLane = std::ranges::all_of(instruction.arguments(), [&](Id id) {
    return isLanewise(module, instruction, id) || instruction.is(Op::OpVectorTimesScalar);
  });
  std::array<Word, kMaxOperandWords> words{};
  std::ranges::copy(operands, words.begin());
  for (const size_t index : llvm::seq(operands.size() - instruction.arguments().size(), operands.size())) {
    const Id id = operands[index];
    const Shape shape = shapeOf(module.typeOf(id));
    const Value whole{&builder(), id, shape};
    if (!isOneLane) {
      if (isPlainFloat(shape))
        words[index] = moved(instruction, id, whole, Flags<uint32_t>::fromBits((1U << shape.lanes) - 1)).id;
      continue;
    }
    const uint32_t itsLane = shape.lanes == 1 ? 0 : lane;
    const auto original = [&] { return builder().import(id)[itsLane]; };
    const Value part =
        isPlainFloat(shape) ? movedLane(flow().traced(instruction, {id, itsLane}), axis, original) : Value();
    words[index] = (part ? part : original()).id;
  }
  const Op op = instruction.is(Op::OpVectorTimesScalar) ? Op::OpFMul : instruction.op();
  const Value again =
      builder().compute(op, isOneLane ? kFloat : shapeOf(flow(), operation), {words.data(), operands.size()});
  keepPrecision(instruction, again.id);
  return again[lane];
}

/// A driver must round the copy just as it rounds the original, or scale 1 would not give the same bits.
void Shifts::keepPrecision(Instruction original, Id copy) {
  using spv::Decoration;
  if (!precise_)
    precise_.emplace(flow().module(),
                     std::initializer_list<Decoration>{Decoration::NoContraction, Decoration::RelaxedPrecision});
  for (const Decoration kind : {Decoration::NoContraction, Decoration::RelaxedPrecision}) {
    if (precise_->has(original.result(), kind)) builder().decorate(copy, kind);
  }
}

bool IdShifts::startsShift(Step step) const {
  return Flags{Step::ToFloat, Step::Floor, Step::Round, Step::Fract}.has(step);
}

Value IdShifts::fromPhase(NodeId operation, uint32_t axis) {
  // One axis of a swizzled id may be made from the other.
  if (!factsOf(operation).has(Fact::Swizzled)) axis = axisOf(factsOf(operation)).value_or(axis);
  const Value phase = phases_.phase(operation, axis);
  if (factsOf(operation).hasAny({Fact::Divided, Fact::Rescaled, Fact::Fraction})) {
    // Such a phase differs from 0.5 even at scale 1, where no bit may change.
    const Value shift = phase - 0.5;
    return select(all(equal(table_.targetScale(), 1)), 0, shift);
  }
  if (!pixel_.phaseIsOfCopy()) return phase - 0.5;
  // At a fractional scale, a copy's host texel has a different phase in each native texel.
  const Value texel = phases_.result(operation);
  return exactPhase(texel, phase, table_.targetScale()[axis]) - 0.5;
}

// A shader may split a position into floor(x) and fract(x). If x moves by a texel or more for each pixel, these are a
// texel and a filter weight, and the floor takes the shift. If x moves more slowly, the floor is a mosaic that the
// shader wants, and must stay put. The fraction is then a tiling, and takes the shift so that it stays smooth.
Value IdShifts::shiftAt(NodeId operation, uint32_t axis) {
  const Step step = stepOf(flow(), operation);
  if (step == Step::ToFloat) return fromPhase(operation, axis);
  const NodeId x = flow().input(operation, 0);
  const Value shift = step == Step::Fract ? shiftOf(x, axis) : fromPhase(operation, axis);
  const Value isFine = phases_.isFine(x);
  return step == Step::Fract ? select(isFine, shift, 0) : select(isFine, 0, shift);
}

bool Centres::startsShift(Step step) const {
  return Flags{Step::FragCoordX, Step::FragCoordY, Step::Interpolated}.has(step);
}

Value Centres::shiftBySlope(Value across, Value down) {
  const Value toCentre = pixel_.load(Pixel::Part::ToCentre);
  const Value pixels = named("rs_hostPixels", toCentre * table_.targetScale());
  const Value first = across * pixels[0];
  return named("rs_shift", first + down * pixels[1]);
}

Value Centres::shiftAt(NodeId operation, uint32_t /*axis*/) {
  const Module& module = flow().module();
  const Step step = stepOf(flow(), operation);
  if (step != Step::Interpolated) return pixel_.load(Pixel::Part::ToCentre)[step == Step::FragCoordY];
  const auto bySlope = [&](Value value) {
    const Value across = derivative(value, 0);
    return shiftBySlope(across, derivative(value, 1));
  };
  const as::Load load = instructionOf(flow(), operation);
  const uint32_t lane = flow()[operation].value.index;
  const Instruction root = load.is(Op::OpLoad) ? rootOf(module, load.pointer()) : module.at(0);
  const as::Named type = pointeeOf(module, root);
  const Id component = root ? componentOf(module, load.pointer()) : 0;
  const auto fixed = component != 0 ? integerConstant(module.find(component)) : lane;
  if (!root.is(Op::OpVariable) || !isPlainFloat(shapeOf(type)) || fixed.value_or(~0U) >= shapeOf(type).lanes)
    return bySlope(builder().import(load.result())[lane]);
  // Derivatives are undefined in a branch that only part of the quad takes, so the input is read again at the top of
  // the function.
  return builder().oncePerFunction(root.result(), shapeOf(type), [&] {
    return bySlope(builder().load({root.result(), shapeOf(type)}));
  })[*fixed];
}

}  // namespace renderscale::passes
