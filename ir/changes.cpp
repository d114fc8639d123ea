#include "ir/changes.hpp"

namespace renderscale::ir {
namespace {

constexpr uint32_t kResultWord = 2;

}  // namespace

Changes::Changes(Builder& builder)
    : builder_(builder),
      changed_(builder.module().pool()),
      words_(builder.module().pool()),
      indexOf_(builder.module().pool()) {}

Changes::Changed& Changes::changed(Instruction instruction) {
  uint32_t& index = indexOf_[instruction.offset()];
  if (index == 0) {
    const Words operands = instruction.from(1);
    changed_.push({instruction.offset(), instruction.op(), words_.size(), static_cast<uint32_t>(operands.size())});
    words_.append(operands);
    index = changed_.size();
  }
  return changed_[index - 1];
}

Word Changes::word(Instruction instruction, uint32_t index) const {
  const auto found = indexOf_.find(instruction.offset());
  if (!found || index > changed_[*found - 1].count) return instruction[index];
  return words_[changed_[*found - 1].first + index - 1];
}

void Changes::setWord(Instruction instruction, uint32_t index, Word value) {
  const Changed& entry = changed(instruction);
  if (index > entry.count) return builder_.module().fail(instruction.offset(), "an instruction lacks an operand");
  words_[entry.first + index - 1] = value;
}

void Changes::become(Instruction instruction, Op op, Words operands) {
  Changed& entry = changed(instruction);
  entry.op = op;
  entry.first = words_.size();
  entry.count = static_cast<uint32_t>(operands.size());
  words_.append(operands);
}

void Changes::drop(Instruction instruction) {
  changed(instruction).isDropped = true;
  builder_.replace(instruction);
}

bool Changes::isDropped(Instruction instruction) const {
  const auto found = indexOf_.find(instruction.offset());
  return found && changed_[*found - 1].isDropped;
}

void Changes::convertResult(Instruction instruction, llvm::function_ref<Id(Id)> convert) {
  assert(!isDropped(instruction));
  Id result = changed(instruction).result;
  if (result == 0) setWord(instruction, kResultWord, result = builder_.newId());
  builder_.moveTo(Point::resultOf(instruction));
  result = convert(result);
  changed(instruction).result = result;
}

void Changes::finish() {
  for (const Changed& entry : changed_) {
    if (entry.isDropped) continue;
    const Instruction instruction = builder_.module().at(entry.instruction);
    builder_.replace(instruction);
    builder_.emit(entry.op, {words_.begin() + entry.first, entry.count});
    if (entry.result == 0) continue;
    builder_.moveTo(Point::resultOf(instruction));
    builder_.emit(Op::OpCopyObject, {instruction.type(), instruction.result(), entry.result});
  }
}

}  // namespace renderscale::ir
