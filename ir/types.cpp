#include "ir/types.hpp"

#include <limits>

#include <llvm/ADT/Sequence.h>

namespace renderscale::ir {
namespace {

constexpr uint64_t kMaxLanes = 1 << 20;
constexpr int kMaxNesting = 255;  // SPIR-V's limit for structs

}  // namespace

std::optional<double> numericConstant(const Module& module, Id id, uint32_t lane) {
  Instruction constant = module.definition(id);
  if (shapeOf(module.typeOf(constant)).lanes <= lane) return std::nullopt;
  if (constant.is(Op::OpConstantComposite)) constant = module.definition(as::Operation(constant).argument(lane));
  if (constant.is(kOpConstantReplicate)) constant = module.definition(as::Operation(constant).argument(0));
  const auto bits = integerConstant(constant);
  if (!bits) return std::nullopt;
  const Shape shape = shapeOf(module.typeOf(constant));
  if (shape.width != 32) return std::nullopt;
  return shape.isFloat() ? double{std::bit_cast<float>(*bits)} : std::bit_cast<int32_t>(*bits);
}

std::optional<Word> fold(Op op, Word a, Word b) {
  const auto signedA = std::bit_cast<int32_t>(a);
  const auto signedB = std::bit_cast<int32_t>(b);
  switch (op) {
    case Op::OpIAdd: return a + b;
    case Op::OpISub: return a - b;
    case Op::OpIMul: return a * b;
    case Op::OpLogicalAnd:
    case Op::OpBitwiseAnd: return a & b;
    case Op::OpLogicalOr:
    case Op::OpBitwiseOr: return a | b;
    case Op::OpShiftLeftLogical: return a << b % 32;
    case Op::OpShiftRightLogical: return a >> b % 32;
    case Op::OpLogicalEqual:
    case Op::OpIEqual: return a == b;
    case Op::OpLogicalNotEqual:
    case Op::OpINotEqual: return a != b;
    case Op::OpULessThan: return a < b;
    case Op::OpULessThanEqual: return a <= b;
    case Op::OpUGreaterThan: return a > b;
    case Op::OpUGreaterThanEqual: return a >= b;
    case Op::OpSLessThan: return signedA < signedB;
    case Op::OpSLessThanEqual: return signedA <= signedB;
    case Op::OpSGreaterThan: return signedA > signedB;
    case Op::OpSGreaterThanEqual: return signedA >= signedB;
    default: return std::nullopt;
  }
}

std::optional<uint32_t> lengthOf(as::SequenceType arrayType) {
  return arrayType.is(Op::OpTypeArray) ? integerConstant(arrayType.length()) : std::nullopt;
}

Instruction innermost(Instruction type) {
  for (int depth = 0; isArray(type) && depth < kMaxNesting; ++depth) type = as::SequenceType(type).element();
  return type;
}

uint32_t Lanes::countAggregate(Instruction type) {
  measureAggregates();
  return counts_.find(as::Named(type).id()).value_or(0);
}

uint32_t Lanes::first(Instruction type, uint32_t index) {
  if (type.is(Op::OpTypeVector)) return index;
  if (!type.is(Op::OpTypeStruct)) return index * count(partType(module_, type, index));
  measureAggregates();
  return firstLanes_.find({as::Named(type).id(), index}).value_or(0);
}

uint32_t Lanes::partAt(Instruction type, uint32_t lane) {
  if (!type.is(Op::OpTypeStruct)) return lane / std::max(1U, count(partType(module_, type, 0)));
  uint32_t low = 0;
  for (uint32_t high = as::StructType(type).memberCount(); high - low > 1;) {
    const uint32_t middle = (low + high) / 2;
    (first(type, middle) <= lane ? low : high) = middle;
  }
  return low;
}

/// Types are declared after their parts, so one pass in order needs no recursion.
void Lanes::measureAggregates() {
  if (std::exchange(measured_, true)) return;
  for (const Instruction type : module_.section(Section::Declarations)) {
    if (!isAggregate(type)) continue;
    uint64_t total = 0;
    if (const as::StructType members(type); type.is(Op::OpTypeStruct)) {
      for (const uint32_t member : llvm::seq(0U, members.memberCount())) {
        firstLanes_[{members.id(), member}] = static_cast<uint32_t>(total);
        const uint32_t lanes = count(module_.find(members.memberId(member)));
        total += lanes != 0 ? lanes : kMaxLanes;
      }
    } else {
      const as::SequenceType sequence(type);
      total = uint64_t{count(sequence.element())} *
              (type.is(Op::OpTypeMatrix) ? sequence.count() : lengthOf(type).value_or(0));
    }
    if (total < kMaxLanes) counts_[as::Named(type).id()] = static_cast<uint32_t>(total);
  }
}

ByteRange bytesOfMember(const Module& module, const Decorations& layout, as::StructType block, uint32_t member) {
  using spv::Decoration;
  const auto offsetOf = [&](uint32_t index) { return layout.find(block.id(), Decoration::Offset, index).value_or(0); };
  ByteRange range{offsetOf(member), offsetOf(member)};
  // The end is that of the last scalar of the last part, all the way down.
  as::SequenceType type = partType(module, block, member);
  for (int depth = 0; depth < kMaxNesting; ++depth) {
    if (type.is(Op::OpTypeRuntimeArray)) return {range.begin, std::numeric_limits<uint64_t>::max()};
    if (type.is(Op::OpTypeArray)) {
      const as::Operation length = type.length();
      const uint64_t elements = length.is(Op::OpSpecConstant) ? length.argument(0) : lengthOf(type).value_or(1);
      range.end += (elements - 1) * layout.find(type.id(), Decoration::ArrayStride).value_or(0);
      type = type.element();
    } else if (type.is(Op::OpTypeStruct) && type.size() > 2) {
      block = Instruction(type);
      member = 0;
      for (const uint32_t index : llvm::seq(1U, block.memberCount())) {
        if (offsetOf(index) > offsetOf(member)) member = index;
      }
      range.end += offsetOf(member);
      type = partType(module, block, member);
    } else {
      break;
    }
  }
  if (type.is(Op::OpTypeMatrix)) {
    const bool byRows = layout.has(block.id(), Decoration::RowMajor, member);
    const uint64_t vectors = byRows ? shapeOf(type.element()).lanes : type.count();
    range.end += vectors * layout.find(block.id(), Decoration::MatrixStride, member).value_or(0);
  } else {
    const Shape shape = shapeOf(type);
    range.end += type.is(Op::OpTypePointer) ? sizeof(uint64_t) : uint64_t{shape.lanes} * shape.width / 8;
  }
  return range;
}

}  // namespace renderscale::ir
