// Sorts the arithmetic of SPIR-V and GLSL.std.450 into the operators that analyses tell apart, whatever the type.
#pragma once

#include "ir/views.hpp"

namespace renderscale::ir {

enum class Operator : uint8_t {
  None,         ///< no arithmetic
  Reinterpret,  ///< a bitcast, or a change of width
  ToFloat,
  Floor,  ///< any way to drop the fraction
  Round,
  Fract,
  Negate,
  Add,
  Subtract,
  Multiply,
  MultiplyAdd,
  Divide,
  Modulo,
  ShiftLeft,
  ShiftRight,
  Mask,
  ExtractBits,
  Limit,  ///< min and max
  Clamp,
  Mix,
  Dot,  ///< also products with matrices
  Equal,
  Compare,
  Threshold,  ///< step and sign
  Logic,
  SmoothStep,
  Wave,  ///< sin, cos and tan
  Logarithm,
  Normalize,
  Measure,  ///< any other in which each lane of the result depends on all lanes
  Derivative,
  Interpolate,
  Other,  ///< works lane by lane
};

/// The tables behind operatorOf(); later opcodes do no arithmetic that matters to us.
inline constexpr Word kOperatorOpcodes = word(Op::OpFwidthCoarse) + 1;
extern const std::array<Operator, kOperatorOpcodes> kOperatorOfOpcode;
extern const std::array<Operator, GLSLstd450Count> kOperatorOfGlsl;

inline Operator operatorOf(const Module& module, Instruction instruction) {
  if (instruction.is(Op::OpExtInst)) return kOperatorOfGlsl[module.glslOpcode(instruction)];
  return word(instruction.op()) < kOperatorOpcodes ? kOperatorOfOpcode[word(instruction.op())] : Operator::None;
}

/// Whether each lane of the result can depend on other lanes of the operands.
constexpr bool crossesLanes(Operator which) {
  return which == Operator::Dot || which == Operator::Normalize || which == Operator::Measure;
}

}  // namespace renderscale::ir
