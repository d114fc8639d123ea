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
  if (constant.is(Op::OpConstantComposite)) constant = constant.operand(3 + lane);
  const auto bits = integerConstant(constant);
  if (!bits) return std::nullopt;
  const Shape shape = shapeOf(module.typeOf(constant));
  if (shape.width != 32) return std::nullopt;
  return shape.isFloat() ? double{std::bit_cast<float>(*bits)} : std::bit_cast<int32_t>(*bits);
}

std::optional<uint32_t> lengthOf(Instruction arrayType) {
  return arrayType.is(Op::OpTypeArray) ? integerConstant(arrayType.operand(3)) : std::nullopt;
}

Instruction innermost(Instruction type) {
  for (int depth = 0; isArray(type) && depth < kMaxNesting; ++depth) type = type.operand(2);
  return type;
}

uint32_t Lanes::countAggregate(Instruction type) {
  measureAggregates();
  return sizes_.find({type[1], 0}).value_or(0);
}

uint32_t Lanes::first(Instruction type, uint32_t index) {
  if (type.is(Op::OpTypeVector)) return index;
  if (!type.is(Op::OpTypeStruct)) return index * count(partType(module_, type, index));
  measureAggregates();
  return sizes_.find({type[1], index + 1}).value_or(0);
}

uint32_t Lanes::partAt(Instruction type, uint32_t lane) {
  if (!type.is(Op::OpTypeStruct)) return lane / std::max(1U, count(partType(module_, type, 0)));
  uint32_t low = 0;
  for (uint32_t high = type.size() - 2; high - low > 1;) {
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
    if (type.is(Op::OpTypeStruct)) {
      for (const uint32_t member : llvm::seq(0U, type.size() - 2)) {
        sizes_[{type[1], member + 1}] = static_cast<uint32_t>(total);
        const uint32_t lanes = count(module_.find(type[2 + member]));
        total += lanes != 0 ? lanes : kMaxLanes;
      }
    } else {
      total = uint64_t{count(type.operand(2))} * (type.is(Op::OpTypeMatrix) ? type[3] : lengthOf(type).value_or(0));
    }
    if (total < kMaxLanes) sizes_[{type[1], 0}] = static_cast<uint32_t>(total);
  }
}

ByteRange bytesOfMember(const Module& module, const Decorations& layout, Instruction block, uint32_t member) {
  using spv::Decoration;
  const auto offsetOf = [&](uint32_t index) { return layout.find(block[1], Decoration::Offset, index).value_or(0); };
  ByteRange range{offsetOf(member), offsetOf(member)};
  // The end is that of the last scalar of the last part, all the way down.
  Instruction type = partType(module, block, member);
  for (int depth = 0; depth < kMaxNesting; ++depth) {
    if (type.is(Op::OpTypeRuntimeArray)) return {range.begin, std::numeric_limits<uint64_t>::max()};
    if (type.is(Op::OpTypeArray)) {
      const Instruction length = type.operand(3);
      const uint64_t elements = length.is(Op::OpSpecConstant) ? length[3] : lengthOf(type).value_or(1);
      range.end += (elements - 1) * layout.find(type[1], Decoration::ArrayStride).value_or(0);
      type = type.operand(2);
    } else if (type.is(Op::OpTypeStruct) && type.size() > 2) {
      block = type;
      member = 0;
      for (const uint32_t index : llvm::seq(1U, block.size() - 2)) {
        if (offsetOf(index) > offsetOf(member)) member = index;
      }
      range.end += offsetOf(member);
      type = partType(module, block, member);
    } else {
      break;
    }
  }
  if (type.is(Op::OpTypeMatrix)) {
    const bool byRows = layout.has(block[1], Decoration::RowMajor, member);
    const uint64_t vectors = byRows ? shapeOf(type.operand(2)).lanes : type[3];
    range.end += vectors * layout.find(block[1], Decoration::MatrixStride, member).value_or(0);
  } else {
    const Shape shape = shapeOf(type);
    range.end += type.is(Op::OpTypePointer) ? sizeof(uint64_t) : uint64_t{shape.lanes} * shape.width / 8;
  }
  return range;
}

}  // namespace renderscale::ir
