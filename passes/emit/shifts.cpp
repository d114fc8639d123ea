#include "passes/emit/shifts.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

bool isPlainFloat(Shape shape) { return shape.isFloat() && shape.width == 32; }

}  // namespace

Value Shifts::shortcut(NodeId node, Field field) {
  return coordinates_.facts[node].has(Fact::FromInvocation) ? Value() : ofConstants(field);
}

Value Shifts::fromPhase(NodeId node, Field field) {
  const uint32_t axis = axisOf(coordinates_.facts[node]).value_or(field);
  return phases_.phase(node, axis) - 0.5;
}

Value Shifts::compute(NodeId operation, Field field) {
  const Step step = stepOf(flow(), operation);
  if (step == Step::Reinterpret) return of(flow().input(operation, 0), field);
  if (step < Step::Reinterpret || step > Step::Arithmetic || !isFloat(flow(), operation)) return ofConstants(field);
  if (step == Step::ToFloat) return fromPhase(operation, field);
  if (step != Step::Floor && step != Step::Round && step != Step::Fract) return recompute(operation, field);

  // A texel position split into a whole part and a weight moves as a whole. The floor of something coarser is a
  // mosaic that the shader wants, and its fraction a tiling that should stay smooth.
  const NodeId x = flow().input(operation, 0);
  const Value moved = step == Step::Fract ? of(x, field) : fromPhase(operation, field);
  const Value isFine = phases_.isFine(x);
  return step == Step::Fract ? select(isFine, moved, 0) : select(isFine, 0, moved);
}

/// Runs the instruction again on shifted operands, so that any arithmetic is followed exactly.
Value Shifts::recompute(NodeId operation, Field field) {
  const Module& module = shader_.module;
  const Instruction instruction = instructionOf(flow(), operation);
  const uint32_t lane = flow()[operation].value.index;
  const Shape shape = shapeOf(module.typeOf(instruction));
  if (!isPlainFloat(shape) || instruction.size() > 8) return ofConstants(field);

  std::array<Word, 5> words{};
  const Words operands = instruction.from(3);
  llvm::copy(operands, words.begin());
  for (const uint32_t index :
       llvm::seq(std::min(firstOperandWord(instruction), instruction.size()), instruction.size())) {
    const Id id = instruction[index];
    const Shape itsShape = shapeOf(module.typeOf(id));
    if (!isPlainFloat(itsShape)) continue;
    const bool lanewise = isLanewise(shader_, instruction, id);
    std::array<Value, 4> shifts{};
    bool moves = false;
    for (const uint32_t i : llvm::seq<uint32_t>(0, itsShape.lanes)) {
      shifts[i] = of(lanewise && i != lane ? Flow::kConstant : flow().traced(instruction, {id, i}), field);
      moves |= shifts[i].id != ofConstants(field).id;
    }
    if (moves) words[index - 3] = (Value{&builder(), id, itsShape} + join({shifts.data(), itsShape.lanes})).id;
  }
  const Value shifted = builder().compute(instruction.op(), shape, {words.data(), operands.size()});
  return (shifted - Value{&builder(), instruction.result(), shape})[lane];
}

}  // namespace renderscale::passes
