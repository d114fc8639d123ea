// Queries on types and constants.
#pragma once

#include "ir/annotations.hpp"
#include "ir/module.hpp"

namespace renderscale::ir {

enum class Scalar : uint8_t { Bool, Int, UInt, Float, None };

/// A scalar or vector type. Any other type has Scalar::None and no lanes.
struct Shape {
  Scalar scalar = Scalar::None;
  uint8_t lanes = 0;
  uint8_t width = 32;

  [[nodiscard]] constexpr bool isInteger() const { return scalar == Scalar::Int || scalar == Scalar::UInt; }
  [[nodiscard]] constexpr bool isFloat() const { return scalar == Scalar::Float; }
  [[nodiscard]] constexpr Shape of(Scalar other) const { return {other, lanes}; }
  [[nodiscard]] constexpr Shape times(size_t count) const { return {scalar, static_cast<uint8_t>(count), width}; }
  friend constexpr bool operator==(Shape, Shape) = default;
};

Shape shapeOf(Instruction type);

inline bool isArray(Instruction type) { return type.is(Op::OpTypeArray) || type.is(Op::OpTypeRuntimeArray); }

/// The value of an integer constant that specialization can't change; the low word, if it has two.
std::optional<uint32_t> integerConstant(Instruction constant);

/// The same for one lane of a 32-bit scalar or vector constant, taking integers as signed.
std::optional<double> numericConstant(const Module& module, Id id, uint32_t lane);

/// The length of an array, if it is fixed.
std::optional<uint32_t> lengthOf(Instruction arrayType);

/// The type of a composite's member or element; inert if the type is no composite.
Instruction partType(const Module& module, Instruction type, uint32_t index);

/// spv::StorageClass::Max if the type is no pointer.
inline spv::StorageClass storageOf(Instruction type) {
  return type.is(Op::OpTypePointer) ? static_cast<spv::StorageClass>(type[2]) : spv::StorageClass::Max;
}

/// The type that a pointer points to; inert if the value is no pointer.
inline Instruction pointeeOf(const Module& module, Instruction pointer) {
  const Instruction type = module.typeOf(pointer);
  return type.is(Op::OpTypePointer) ? type.operand(3) : module.at(0);
}

/// The element type under any arrays.
Instruction innermost(Instruction type);

/// A value's *lanes* are its scalars and images, in order, with all nesting flattened.
class Lanes {
public:
  explicit Lanes(const Module& module) : module_(module), sizes_(module.pool()) {}

  /// 0 for a type that is huge, or whose size is not known.
  [[nodiscard]] uint32_t count(Instruction type);
  /// The first lane of a composite's member or element.
  [[nodiscard]] uint32_t first(Instruction type, uint32_t index);
  /// The member or element that holds a lane.
  [[nodiscard]] uint32_t partAt(Instruction type, uint32_t lane);

private:
  void measureAggregates();

  const Module& module_;
  Map sizes_;  // (type, 0) holds its count, and (struct, member + 1) that member's first lane
  bool measured_ = false;
};

/// Where a block's member starts and ends, in bytes. A runtime array has no end.
struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = 0;
};

/// Needs the decorations Offset, ArrayStride, MatrixStride and RowMajor.
ByteRange bytesOfMember(const Module& module, const Decorations& layout, Instruction block, uint32_t member);

}  // namespace renderscale::ir
