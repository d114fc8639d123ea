// Finds the instructions that can write a variable, and the calls of a function. Lists are made on first use.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/pointers.hpp"

namespace renderscale::ir {

/// Whether a pointer leads to memory that only this invocation's own instructions can change.
inline bool isLocal(const Module& module, Instruction pointer) {
  const spv::StorageClass storage = storageOf(module.typeOf(pointer));
  return storage == spv::StorageClass::Function || storage == spv::StorageClass::Private;
}

class Writes {
public:
  /// Gets an instruction, and which of its words is the pointer.
  using Visit = llvm::function_ref<void(Instruction, uint32_t)>;

  Writes(const Module& module, Lanes& lanes);

  /// Visits the writes to a local variable or pointer parameter that may cover a lane, and perhaps some others.
  void forEachWrite(Instruction root, uint32_t lane, Visit visit);
  [[nodiscard]] bool isWritten(Instruction root);
  void forEachCall(Id function, Visit visit);
  void forEachReturn(Instruction function, Visit visit);

  struct Stored {
    Instruction store;
    uint32_t lane;  ///< of the stored value
  };
  /// The OpStore shortly before `reader` in its block that is certain to be the last write to a lane, if any.
  std::optional<Stored> lastStore(Instruction reader, Instruction root, uint32_t lane);

private:
  struct Entry {
    Offset instruction;
    uint32_t pointerWord;
    uint32_t next;
  };

  void add(Map::Key list, Offset instruction, uint32_t pointerWord);
  void visitList(Map::Key list, Visit visit);
  void listWritesTo(Instruction root);
  void listWritesIn(Function function);
  [[nodiscard]] llvm::ArrayRef<Offset> effectsIn(Function function) const;
  /// The range of an instruction's words that could be pointers that it writes through.
  [[nodiscard]] std::pair<uint32_t, uint32_t> writtenWords(Instruction instruction) const;

  const Module& module_;
  Lanes& lanes_;
  Map lists_;  // to the newest entry, counted from 1
  Vector<Entry> entries_;
  bool listedCalls_ = false;
  bool listedAllWrites_ = false;
};

}  // namespace renderscale::ir
