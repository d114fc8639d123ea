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

  /// lastStore() gives up after looking at `lookAround` effects for one read.
  Writes(const Module& module, Lanes& lanes, uint32_t lookAround);

  /// Visits the writes to a local variable or pointer parameter that may cover a lane, and perhaps some others.
  void forEachWrite(Instruction root, uint32_t lane, Visit visit);
  [[nodiscard]] bool isWritten(Instruction root);
  void forEachCall(Id function, Visit visit);
  void forEachReturn(Instruction function, Visit visit);

  struct Stored {
    Offset store = 0;
    uint32_t lane = 0;  ///< of the stored value
  };
  /// An OpStore that is certain to be the last write to a lane before `reader`, if one is easy to find.
  Stored lastStore(Instruction reader, Instruction root, uint32_t lane);

private:
  struct Entry {
    Offset instruction;
    uint32_t pointerWord;
    uint32_t next;
    Offset dominatesUntil = 0;  ///< it is certain to have run before any later instruction up to here
  };

  /// Where the branches to some blocks are.
  struct Span {
    Offset first = ~0U;
    Offset last = 0;
    void include(Span other) { *this = {std::min(first, other.first), std::max(last, other.last)}; }
  };

  void noteBranch(Instruction branch);
  [[nodiscard]] Span branchesTo(Instruction label) const;
  [[nodiscard]] bool mayWrite(uint32_t effect, Instruction root) const;
  /// Returns nothing if the store leaves the lane alone, and an empty Stored if that is uncertain.
  [[nodiscard]] std::optional<Stored> laneOf(as::Store store, uint32_t lane) const;
  [[nodiscard]] bool isSealed(Offset store, uint32_t next, Span branches, Instruction root, uint32_t lane) const;
  void add(uint32_t& list, Offset instruction, uint32_t pointerWord);
  void visitList(uint32_t list, Visit visit);
  void listWritesTo(Instruction root);
  void listWritesIn(Function function);
  /// How many of the module's effects come before an offset.
  [[nodiscard]] uint32_t effectsBefore(Offset offset) const;
  /// The range of an instruction's words that could be pointers that it writes through.
  [[nodiscard]] std::pair<uint32_t, uint32_t> writtenWords(Instruction instruction) const;

  const Module& module_;
  Lanes& lanes_;
  uint32_t lookAround_;
  // A list is the index of its newest entry, counted from 1.
  Vector<Entry> entries_;
  // For a variable or parameter, the list of its writes. For a function, that of its calls. For a label, its span.
  Vector<uint32_t> listOfId_;
  Vector<Span> spans_;
  Map<Part, uint32_t> listOfLane_;
  Set<Id> sortedByLane_;
  Map<Id, uint32_t> returnsOf_;
  Vector<Id> targets_;  // for each effect in a listed function, what it stores to
  Function lastListed_;
  bool listedCalls_ = false;
  bool listedAllWrites_ = false;
};

}  // namespace renderscale::ir
