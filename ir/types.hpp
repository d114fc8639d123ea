// Queries on types and constants.
#pragma once

#include "ir/annotations.hpp"
#include "ir/module.hpp"

namespace renderscale::ir {

enum class Scalar : uint8_t { Bool, Int, UInt, Float, None };

/// A scalar or vector type. Any other type has Scalar::None and no lanes.
struct alignas(4) Shape {
  Scalar scalar = Scalar::None;
  uint8_t lanes = 0;
  uint8_t width = 32;

  [[nodiscard]] constexpr bool isInteger() const { return scalar == Scalar::Int || scalar == Scalar::UInt; }
  [[nodiscard]] constexpr bool isFloat() const { return scalar == Scalar::Float; }
  [[nodiscard]] constexpr Shape of(Scalar other) const { return {other, lanes}; }
  [[nodiscard]] constexpr Shape times(size_t count) const { return {scalar, static_cast<uint8_t>(count), width}; }
  friend constexpr bool operator==(Shape, Shape) = default;
};

inline Shape shapeOf(Instruction type) {
  Word lanes = 1;
  if (type.is(Op::OpTypeVector)) {
    lanes = as::SequenceType(type).count();
    type = as::SequenceType(type).element();
  }
  if (lanes == 0 || lanes > 4 || !within(type.op(), Op::OpTypeBool, Op::OpTypeFloat)) return {};
  if (type.is(Op::OpTypeBool)) return {Scalar::Bool, static_cast<uint8_t>(lanes)};
  const as::NumberType number(type);
  const Scalar scalar = type.is(Op::OpTypeFloat) ? Scalar::Float : number.isSigned() ? Scalar::Int : Scalar::UInt;
  return {scalar, static_cast<uint8_t>(lanes), static_cast<uint8_t>(number.width())};
}

inline bool isArray(Instruction type) { return type.is(Op::OpTypeArray) || type.is(Op::OpTypeRuntimeArray); }

inline bool isAggregate(Instruction type) {
  return isArray(type) || type.is(Op::OpTypeStruct) || type.is(Op::OpTypeMatrix);
}

/// The value of an integer constant that specialization can't change. For a 64-bit constant it is the low word.
inline std::optional<uint32_t> integerConstant(Instruction constant) {
  if (constant.is(Op::OpConstantNull)) return 0;
  return constant.is(Op::OpConstant) ? std::optional(as::Operation(constant).argument(0)) : std::nullopt;
}

/// The same for one lane of a 32-bit scalar or vector constant, taking integers as signed.
std::optional<double> numericConstant(const Module& module, Id id, uint32_t lane);

/// The result of a 32-bit integer or logical operation on two values, for the common ones.
std::optional<Word> fold(Op op, Word a, Word b);

/// The length of an array, if it is fixed.
std::optional<uint32_t> lengthOf(as::SequenceType arrayType);

/// The type of a composite's member or element; inert if the type is no composite.
inline Instruction partType(const Module& module, Instruction type, uint32_t index) {
  if (type.is(Op::OpTypeStruct)) return module.definition(as::StructType(type).memberId(index));
  return isAggregate(type) || type.is(Op::OpTypeVector) ? as::SequenceType(type).element() : module.at(0);
}

/// spv::StorageClass::Max if the type is no pointer.
inline spv::StorageClass storageOf(Instruction type) {
  return type.is(Op::OpTypePointer) || type.is(kOpTypeUntypedPointer) ? as::PointerType(type).storage()
                                                                      : spv::StorageClass::Max;
}

/// The type that a pointer points to; inert if the value is no pointer.
inline Instruction pointeeOf(const Module& module, Instruction pointer) {
  const Instruction type = module.typeOf(pointer);
  return type.is(Op::OpTypePointer) ? as::PointerType(type).pointee() : module.at(0);
}

/// The element type under any arrays.
Instruction innermost(Instruction type);

/// A member of a struct, or a lane of a value.
struct Part {
  Id id = 0;
  uint32_t index = 0;
};

/// A value's lanes are its scalars and images, in order, with all nesting flattened. A struct of a vec2 and a float[3]
/// has five lanes.
class Lanes {
public:
  explicit Lanes(const Module& module) : module_(module), counts_(module.pool()), firstLanes_(module.pool()) {}

  /// It is 0 for a type that is huge, or whose size is not known.
  [[nodiscard]] uint32_t count(Instruction type) {
    if (type.is(Op::OpTypeVector)) return as::SequenceType(type).count() <= 4 ? as::SequenceType(type).count() : 0;
    return isAggregate(type) ? countAggregate(type) : !!type;
  }
  /// The first lane of a composite's member or element.
  [[nodiscard]] uint32_t first(Instruction type, uint32_t index);
  /// The member or element that holds a lane.
  [[nodiscard]] uint32_t partAt(Instruction type, uint32_t lane);

private:
  uint32_t countAggregate(Instruction type);
  void measureAggregates();

  const Module& module_;
  Map<Id, uint32_t> counts_;
  Map<Part, uint32_t> firstLanes_;  // of the members of structs
  bool measured_ = false;
};

/// Where a block's member starts and ends, in bytes. A runtime array has no end.
struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = 0;
};

/// Needs the decorations Offset, ArrayStride, MatrixStride and RowMajor.
ByteRange bytesOfMember(const Module& module, const Decorations& layout, as::StructType block, uint32_t member);

}  // namespace renderscale::ir
