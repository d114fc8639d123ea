// Changes to the module's own instructions. Several rewrites may change one instruction in turn, and each sees the
// operands and the result as the earlier ones left them.
#pragma once

#include "ir/builder.hpp"

namespace renderscale::ir {

class Changes {
public:
  explicit Changes(Builder& builder);

  /// Word `index` of an instruction, with the changes so far.
  [[nodiscard]] Word word(Instruction instruction, uint32_t index) const;
  void setWord(Instruction instruction, uint32_t index, Word value);
  /// Gives the instruction another opcode and other operands.
  void become(Instruction instruction, Op op, Words operands);
  /// Removes the instruction. The caller must write a replacement at the cursor, which defines the same result id.
  void drop(Instruction instruction);
  [[nodiscard]] bool isDropped(Instruction instruction) const;

  /// Gives the instruction a new result id, and passes that to `convert`. The old id then names what `convert` returns,
  /// so all existing users get the converted value.
  void convertResult(Instruction instruction, llvm::function_ref<Id(Id)> convert);

  /// Writes the changed instructions.
  void finish();

private:
  struct Changed {
    Offset instruction;
    Op op;
    uint32_t first;  ///< of its operands in words_
    uint32_t count;
    Id result = 0;  ///< after all conversions
    bool isDropped = false;
  };

  Changed& changed(Instruction instruction);

  Builder& builder_;
  Vector<Changed> changed_;
  Vector<Word> words_;
  Map<Offset, uint32_t> indexOf_;  // in changed_, counted from 1
};

}  // namespace renderscale::ir
