// Changes to the module's own instructions, which several passes may make to one in turn. Each sees the operands and
// the result as the passes before it left them.
#pragma once

#include "ir/builder.hpp"

namespace renderscale::ir {

class Changes {
public:
  explicit Changes(Builder& builder);

  /// Word `index` of an instruction as it stands.
  [[nodiscard]] Word word(Instruction instruction, uint32_t index) const;
  void setWord(Instruction instruction, uint32_t index, Word value);
  /// Gives it another opcode and other operands.
  void become(Instruction instruction, Op op, Words operands);
  /// For a pass that writes something else in its place, at the cursor, and defines its result.
  void drop(Instruction instruction);
  [[nodiscard]] bool isDropped(Instruction instruction) const;

  /// Has the instruction's id name what `convert` makes of its result.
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
