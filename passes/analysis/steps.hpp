// Sorts the instructions behind a coordinate into the few steps that the phase rules tell apart.
#pragma once

#include "ir/flow.hpp"
#include "passes/shader.hpp"

namespace renderscale::passes {

enum class Step : uint8_t {
  // The order matters: steps are told apart by these runs, and each id is followed by its twin for y.

  // Sources.
  Uniform,
  Interpolated,
  Opaque,  ///< nothing is known, not even that copies of a group agree on it
  FragCoordX,
  FragCoordY,
  GlobalIdX,
  GlobalIdY,
  LocalIdX,
  LocalIdY,
  GroupIdX,
  GroupIdY,
  LocalIndex,

  // One input.
  Reinterpret,  ///< a bitcast, or a change of width
  ToFloat,
  Floor,  ///< any way to drop the fraction
  Round,
  Negate,
  Fract,

  // Two inputs, of which either may be k.
  Add,
  Subtract,
  Limit,  ///< min, max and masks
  Multiply,
  // Two inputs, of which only the second may be k.
  ShiftLeft,
  Modulo,
  Divide,
  ShiftRight,

  // Any number of inputs.
  Arithmetic,  ///< anything else that only computes
  Threshold,   ///< step and sign, whose floats are whole
  BufferRead,
  ImageRead,  ///< or shared memory, which may hold what was read from one
};

constexpr bool isBinary(Step step) { return within(step, Step::Add, Step::ShiftRight); }
constexpr bool takesKFirst(Step step) { return within(step, Step::Add, Step::Multiply); }
constexpr bool isScaling(Step step) { return step >= Step::Multiply && isBinary(step) && step != Step::Modulo; }

inline Step stepOf(const Flow& flow, NodeId operation) { return static_cast<Step>(flow[operation].step); }

/// The word of an arithmetic instruction's first operand.
inline uint32_t firstOperandWord(Instruction instruction) { return instruction.is(Op::OpExtInst) ? 5 : 3; }

/// Whether each lane of an arithmetic result depends only on the same lane of an operand.
bool isLanewise(const Shader& shader, Instruction instruction, Id operand);

/// Gives an Operation its step and its inputs.
void describeStep(const Shader& shader, Flow& flow, NodeId operation);

/// The instruction of an Operation.
inline Instruction instructionOf(const Flow& flow, NodeId operation) {
  return flow.module().find(flow[operation].value.id);
}
inline bool isFloat(const Flow& flow, NodeId operation) {
  return shapeOf(flow.module().typeOf(instructionOf(flow, operation))).isFloat();
}

/// The lane that is an input of a unary or scaling step.
Lane operandOf(const Flow& flow, NodeId operation, uint32_t input);
/// The constant that it is, or a lane with id 0.
Lane constantOperandOf(const Flow& flow, NodeId operation, uint32_t input);
/// What a scaling step multiplies by, if its input `k` is a constant.
std::optional<double> constantFactor(const Flow& flow, NodeId operation, uint32_t k);

}  // namespace renderscale::passes
