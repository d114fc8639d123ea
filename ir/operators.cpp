#include "ir/operators.hpp"

namespace renderscale::ir {
namespace {

constexpr Operator ofOpcode(Op op) {
  switch (op) {
    case Op::OpBitcast:
    case Op::OpUConvert:
    case Op::OpSConvert:
    case Op::OpFConvert: return Operator::Reinterpret;
    case Op::OpConvertSToF:
    case Op::OpConvertUToF: return Operator::ToFloat;
    case Op::OpConvertFToS:
    case Op::OpConvertFToU: return Operator::Floor;
    case Op::OpSNegate:
    case Op::OpFNegate:
    case Op::OpNot: return Operator::Negate;
    case Op::OpIAdd:
    case Op::OpFAdd: return Operator::Add;
    case Op::OpISub:
    case Op::OpFSub: return Operator::Subtract;
    case Op::OpIMul:
    case Op::OpFMul:
    case Op::OpVectorTimesScalar: return Operator::Multiply;
    case Op::OpShiftLeftLogical: return Operator::ShiftLeft;
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic: return Operator::ShiftRight;
    case Op::OpBitwiseAnd: return Operator::Mask;
    case Op::OpBitFieldSExtract:
    case Op::OpBitFieldUExtract: return Operator::ExtractBits;
    case Op::OpTranspose: return Operator::Measure;
    case Op::OpSelect: return Operator::None;
    default: break;
  }
  if (within(op, Op::OpUDiv, Op::OpFDiv)) return Operator::Divide;
  if (within(op, Op::OpUMod, Op::OpFMod)) return Operator::Modulo;
  if (within(op, Op::OpMatrixTimesScalar, Op::OpDot)) return Operator::Dot;
  if (within(op, Op::OpAny, Op::OpAll) || within(op, Op::OpLogicalEqual, Op::OpLogicalNot)) return Operator::Logic;
  if (within(op, Op::OpFOrdEqual, Op::OpFUnordNotEqual)) return Operator::Equal;
  if (within(op, Op::OpIEqual, Op::OpFUnordGreaterThanEqual)) return Operator::Compare;
  if (within(op, Op::OpDPdx, Op::OpFwidthCoarse)) return Operator::Derivative;
  return within(op, Op::OpConvertFToU, Op::OpBitCount) ? Operator::Other : Operator::None;
}

constexpr Operator ofGlsl(GLSLstd450 opcode) {
  switch (opcode) {
    case GLSLstd450Bad:
    case GLSLstd450Frexp: return Operator::None;
    case GLSLstd450Floor:
    case GLSLstd450Ceil:
    case GLSLstd450Trunc: return Operator::Floor;
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return Operator::Round;
    case GLSLstd450Fract:
    case GLSLstd450Modf: return Operator::Fract;
    case GLSLstd450Step:
    case GLSLstd450FSign: return Operator::Threshold;
    case GLSLstd450Fma: return Operator::MultiplyAdd;
    case GLSLstd450FMix: return Operator::Mix;
    case GLSLstd450SmoothStep: return Operator::SmoothStep;
    case GLSLstd450Log:
    case GLSLstd450Log2: return Operator::Logarithm;
    case GLSLstd450Normalize: return Operator::Normalize;
    case GLSLstd450NMin:
    case GLSLstd450NMax: return Operator::Limit;
    case GLSLstd450NClamp: return Operator::Clamp;
    default: break;
  }
  if (within(opcode, GLSLstd450Sin, GLSLstd450Tan)) return Operator::Wave;
  if (within(opcode, GLSLstd450FMin, GLSLstd450SMax)) return Operator::Limit;
  if (within(opcode, GLSLstd450FClamp, GLSLstd450SClamp)) return Operator::Clamp;
  if (within(opcode, GLSLstd450PackSnorm4x8, GLSLstd450Refract)) return Operator::Measure;
  if (within(opcode, GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset)) return Operator::Interpolate;
  return Operator::Other;
}

template <size_t Count, class Opcode>
constexpr std::array<Operator, Count> tableOf(Operator (*sort)(Opcode)) {
  std::array<Operator, Count> table{};
  for (Word opcode = 0; opcode < Count; ++opcode) table[opcode] = sort(static_cast<Opcode>(opcode));
  return table;
}

}  // namespace

constinit const std::array<Operator, kOperatorOpcodes> kOperatorOfOpcode = tableOf<kOperatorOpcodes>(ofOpcode);
constinit const std::array<Operator, GLSLstd450Count> kOperatorOfGlsl = tableOf<GLSLstd450Count>(ofGlsl);

}  // namespace renderscale::ir
