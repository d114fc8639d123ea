#include "passes/table/scale_table.hpp"

namespace renderscale::passes {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr std::string_view kMemberName = "renderScale";

}  // namespace

ScaleTable::ScaleTable(Builder& builder, const TableLayout& layout, bool someLackSlots)
    : builder_(builder),
      variable_(layout.variable),
      member_(layout.member),
      someLackSlots_(someLackSlots),
      ownsBlock_(layout.variable == 0),
      scaleKeys_(builder.module().pool()) {
  if (ownsBlock_) {
    declareBlock(layout);
    return;
  }
  const as::Variable variable = builder.module().find(variable_);
  const as::StructType block = pointeeOf(builder.module(), variable);
  storage_ = variable.storage();
  builder.useEverywhere(variable_);
  if (member_ == block.memberCount()) growBlock(layout, block);
}

void ScaleTable::declareBlock(const TableLayout& layout) {
  const Table& table = layout.table;
  const Id element = builder_.type(kVec4);
  const Id length = layout.unsized ? 0 : builder_.constant(kUInt, table.entries).id;
  const Id array = builder_.newId();
  const Id block = builder_.newId();
  if (layout.unsized) {
    builder_.declare(Op::OpTypeRuntimeArray, {array, element});
  } else {
    builder_.declare(Op::OpTypeArray, {array, element, length});
  }
  builder_.declare(Op::OpTypeStruct, {block, array});
  builder_.name(block, kTableTypeName);
  describeMember(table, block, array);

  // Before SPIR-V 1.3 a storage buffer is a uniform one with another decoration.
  const bool isStorage = table.kind == TableKind::Storage;
  const bool isBufferBlock = isStorage && !builder_.module().isAtLeast(1, 3);
  if (isStorage && !isBufferBlock) storage_ = StorageClass::StorageBuffer;
  if (table.kind == TableKind::PushConstant) storage_ = StorageClass::PushConstant;
  builder_.decorate(block, isBufferBlock ? Decoration::BufferBlock : Decoration::Block);
  variable_ = builder_.declareVariable(builder_.pointerTo(block, storage_), storage_);
  builder_.name(variable_, "rs_table");
  if (table.kind == TableKind::PushConstant) return;
  builder_.decorate(variable_, Decoration::DescriptorSet, table.set);
  builder_.decorate(variable_, Decoration::Binding, table.binding);
}

void ScaleTable::growBlock(const TableLayout& layout, as::StructType block) {
  builder_.replace(block);
  const Id element = builder_.typeAtCursor(kVec4);
  const Id length = builder_.compute(Op::OpConstant, builder_.typeAtCursor(kUInt), layout.table.entries);
  const Id array = builder_.newId();
  builder_.emit(Op::OpTypeArray, {array, element, length});
  builder_.emit(Op::OpTypeStruct, block.from(1), array);
  describeMember(layout.table, block.id(), array);
}

void ScaleTable::describeMember(const Table& table, Id block, Id array) {
  builder_.decorate(array, Decoration::ArrayStride, kEntryBytes);
  builder_.nameMember(block, member_, kMemberName);
  builder_.decorateMember(block, member_, Decoration::Offset, table.offset);
  if (table.kind == TableKind::Storage) builder_.decorateMember(block, member_, Decoration::NonWritable);
}

Value ScaleTable::load(Value slot) {
  const auto read = [&](llvm::ArrayRef<Value> in) {
    const Id pointerType = builder_.pointerTo(builder_.type(kVec4), storage_);
    const Id member = builder_.constant(kInt, member_).id;
    return builder_.compute(Op::OpLoad, kVec4,
                            builder_.compute(Op::OpAccessChain, pointerType, {variable_, member, in[0].id}));
  };
  // In the shader's own block, only this function's name shows that the module is patched.
  return ownsBlock_ ? read(slot) : builder_.call(kEntryFunctionName, kVec4, {{"slot", slot}}, read);
}

Value ScaleTable::entry(Value slot) {
  if (!someLackSlots_) return load(slot);
  const Value found = load(max(slot, 0));
  const Value one = builder_.constant(kFloat, 1);
  const Value zero = builder_.constant(kFloat, 0);
  const Value native = builder_.constant({one, one, zero, zero});
  return select(less(slot, 0), native, found);
}

Value ScaleTable::entry(uint32_t slot) {
  const Value index = builder_.constant(kInt, slot);
  return builder_.oncePerFunction(index.id, kVec4, [&] { return load(index); });
}

Value ScaleTable::scale(uint32_t slot) {
  Id& key = scaleKeys_[slot];
  if (key == 0) key = builder_.newId();
  return builder_.oncePerFunction(key, kVec2, [&] { return entry(slot).xy(); });
}

}  // namespace renderscale::passes
