#include "ir/arithmetic.hpp"

namespace renderscale::ir {
namespace {

/// One operation's opcodes for signed, unsigned and float lanes.
template <class Opcode>
Opcode forShape(Shape shape, Opcode onInt, Opcode onUInt, Opcode onFloat) {
  return shape.isFloat() ? onFloat : shape.scalar == Scalar::UInt ? onUInt : onInt;
}

Value widest(const Operand& a, const Operand& b) {
  return a.value().shape.lanes >= b.value().shape.lanes ? a.value() : b.value();
}

Value binary(Operand a, Operand b, Op onInt, Op onUInt, Op onFloat, std::optional<Scalar> result = {}) {
  const Value model = widest(a, b);
  return model.builder->compute(forShape(model.shape, onInt, onUInt, onFloat),
                                model.shape.of(result.value_or(model.shape.scalar)),
                                {a.like(model).id, b.like(model).id});
}

Value glsl(GLSLstd450 opcode, Value model, llvm::ArrayRef<Operand> operands) {
  std::array<Word, 5> words{model.builder->glslImport(), word(opcode)};
  size_t count = 2;
  for (const Operand& operand : operands) words[count++] = operand.like(model).id;
  return model.builder->compute(Op::OpExtInst, model.shape, {words.data(), count});
}

}  // namespace

Value Operand::like(Value model) const {
  if (!value_) return model.builder->constant(model.shape, number_);
  if (value_.shape.lanes != 1 || model.shape.lanes == 1) return value_;
  return join(llvm::ArrayRef<Value>({value_, value_, value_, value_}).take_front(model.shape.lanes));
}

Value operator+(Operand a, Operand b) { return binary(a, b, Op::OpIAdd, Op::OpIAdd, Op::OpFAdd); }
Value operator-(Operand a, Operand b) { return binary(a, b, Op::OpISub, Op::OpISub, Op::OpFSub); }
Value operator/(Operand a, Operand b) { return binary(a, b, Op::OpSDiv, Op::OpUDiv, Op::OpFDiv); }
Value operator|(Operand a, Operand b) { return binary(a, b, Op::OpLogicalOr, Op::OpNop, Op::OpNop); }
Value operator&(Operand a, Operand b) { return binary(a, b, Op::OpLogicalAnd, Op::OpNop, Op::OpNop); }

Value operator*(Operand a, Operand b) {
  const Value vector = a.value();
  if (vector.shape.isFloat() && vector.shape.lanes > 1 && b.value().shape.lanes == 1)
    return vector.builder->compute(Op::OpVectorTimesScalar, vector.shape, {vector.id, b.value().id});
  return binary(a, b, Op::OpIMul, Op::OpIMul, Op::OpFMul);
}

Value operator<<(Operand a, Operand b) {
  return binary(a, b, Op::OpShiftLeftLogical, Op::OpShiftLeftLogical, Op::OpNop);
}

Value operator>>(Operand a, Operand b) {
  return binary(a, b, Op::OpShiftRightArithmetic, Op::OpShiftRightLogical, Op::OpNop);
}

Value less(Operand a, Operand b) {
  return binary(a, b, Op::OpSLessThan, Op::OpULessThan, Op::OpFOrdLessThan, Scalar::Bool);
}

Value equal(Operand a, Operand b) { return binary(a, b, Op::OpIEqual, Op::OpIEqual, Op::OpFOrdEqual, Scalar::Bool); }
Value all(Value lanes) { return lanes.shape.lanes == 1 ? lanes : lanes.builder->compute(Op::OpAll, kBool, lanes.id); }

Value select(Value condition, Operand then, Operand otherwise) {
  Value model = widest(then, otherwise);
  if (!model) model = {condition.builder, 0, kFloat};
  model.shape.lanes = std::max(model.shape.lanes, condition.shape.lanes);
  return model.builder->compute(Op::OpSelect, model.shape,
                                {Operand(condition).like(model).id, then.like(model).id, otherwise.like(model).id});
}

Value min(Operand a, Operand b) {
  const Value model = widest(a, b);
  return glsl(forShape(model.shape, GLSLstd450SMin, GLSLstd450UMin, GLSLstd450FMin), model, {a, b});
}

Value max(Operand a, Operand b) {
  const Value model = widest(a, b);
  return glsl(forShape(model.shape, GLSLstd450SMax, GLSLstd450UMax, GLSLstd450FMax), model, {a, b});
}

Value clamp(Value x, Operand low, Operand high) {
  return glsl(forShape(x.shape, GLSLstd450SClamp, GLSLstd450UClamp, GLSLstd450FClamp), x, {x, low, high});
}

Value abs(Value x) { return glsl(x.shape.isFloat() ? GLSLstd450FAbs : GLSLstd450SAbs, x, {x}); }
Value floor(Value x) { return glsl(GLSLstd450Floor, x, {x}); }
Value ceil(Value x) { return glsl(GLSLstd450Ceil, x, {x}); }
Value fract(Value x) { return glsl(GLSLstd450Fract, x, {x}); }
Value round(Value x) { return glsl(GLSLstd450RoundEven, x, {x}); }
Value exp2(Value x) { return glsl(GLSLstd450Exp2, x, {x}); }
Value log2(Value x) { return glsl(GLSLstd450Log2, x, {x}); }

Value length(Value x) {
  return x.builder->compute(Op::OpExtInst, kFloat, {x.builder->glslImport(), GLSLstd450Length, x.id});
}

Value derivative(Value x, uint32_t axis) {
  return x.builder->compute(axis == 0 ? Op::OpDPdx : Op::OpDPdy, x.shape, x.id);
}

Value convert(Value x, Scalar to) {
  if (x.shape.scalar == to) return x;
  const Shape result = x.shape.of(to);
  const Op fromInteger =
      result.isFloat() ? forShape(x.shape, Op::OpConvertSToF, Op::OpConvertUToF, Op::OpNop) : Op::OpBitcast;
  const Op fromFloat = forShape(result, Op::OpConvertFToS, Op::OpConvertFToU, Op::OpNop);
  return x.builder->compute(x.shape.isFloat() ? fromFloat : fromInteger, result, x.id);
}

Value named(std::string_view name, Value value) {
  if (value.id >= value.builder->module().idBound()) value.builder->name(value.id, name);
  return value;
}

Value join(llvm::ArrayRef<Value> parts) {
  if (parts.size() == 1) return parts[0];
  std::array<Id, 4> ids{};
  size_t lanes = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    ids[i] = parts[i].id;
    lanes += parts[i].shape.lanes;
  }
  const Shape shape = parts[0].shape.times(std::min(lanes, ids.size()));
  return parts[0].builder->compute(Op::OpCompositeConstruct, shape, {ids.data(), parts.size()});
}

Value withXy(Value vector, Value xy) {
  if (vector.shape.lanes <= 2) return xy;
  return join({xy, vector.shape.lanes == 3 ? vector[2] : vector.zw()});
}

}  // namespace renderscale::ir
