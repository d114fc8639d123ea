// Collects changes to a module, and splices them in at the end. Only this class knows the order of sections, that phis
// and variables must come first, and what interface lists must hold.
#pragma once

#include "ir/annotations.hpp"
#include "ir/module.hpp"

namespace renderscale::ir {

/// A place for new instructions. Instructions at the same point keep the order in which they were written.
class Point {
public:
  Point() = default;
  static Point after(Instruction instruction) { return Point(instruction.end(), Rank::After); }
  static Point before(Instruction instruction) { return Point(instruction.offset(), Rank::Before); }
  /// Straight after an instruction, before anything that is placed after() it.
  static Point resultOf(Instruction instruction) { return Point(instruction.offset(), Rank::Result); }

  [[nodiscard]] Offset offset() const { return key_ / kRanks; }
  friend auto operator<=>(Point, Point) = default;

private:
  friend class Editor;
  /// The order of what goes between two instructions.
  enum class Rank : uint8_t { After, Prologue, Start, Before, Instead, Result };
  static constexpr uint32_t kRanks = 8;
  Point(Offset offset, Rank rank) : key_(offset * kRanks + word(rank)) {}

  uint32_t key_ = 0;
};

class Editor {
public:
  explicit Editor(const Module& module);

  [[nodiscard]] const Module& module() const { return module_; }
  Id newId() { return idBound_++; }

  /// Where a function's variables go.
  Point variablesOf(Function function);
  /// Where a function's first computation goes.
  Point prologueOf(Function function) { return {pastVariables(function), Point::Rank::Prologue}; }
  /// Right after any prologue.
  Point startOf(Function function) { return {pastVariables(function), Point::Rank::Start}; }
  /// A place for one whole new function.
  Point newFunction() { return {module_.endOf(Section::Functions) + ++newFunctions_, Point::Rank::After}; }

  [[nodiscard]] Point cursor() const { return cursor_; }
  void moveTo(Point point) {
    if (point != cursor_) jumpTo(point);
  }
  /// Drops an instruction and moves the cursor to its place.
  void replace(Instruction instruction);

  /// Writes an instruction at the cursor.
  void emit(Op op, Words operands, Words more = {}) { encode(code_, op, operands, more); }
  /// The same for a type, constant or global variable.
  void declare(Op op, Words operands, Words more = {}) { encode(declarations_, op, operands, more); }
  void decorate(Id target, spv::Decoration decoration, Words operands = {});
  void decorateMember(Id type, uint32_t member, spv::Decoration decoration, Words operands = {});
  void name(Id target, std::string_view text);
  void nameMember(Id type, uint32_t member, std::string_view text);
  void require(spv::Capability capability);
  Id glslImport();

  /// Declares a global variable that is neither input nor output, and that any entry point may use.
  Id declareVariable(Id pointerType, spv::StorageClass storage, Id initializer = 0);
  /// Says that any entry point may now use a variable that the module declares.
  void useEverywhere(Id variable) { sharedVariables_.push(variable); }
  /// Says that an entry point's function now uses an input.
  void useInput(Id entryFunction, Id variable) { inputs_.push({entryFunction, variable}); }
  /// Makes the entry points that started at one function start at another.
  void redirectEntry(Id from, Id to) { redirections_[from] = to; }

  /// Returns `input` with the edits spliced in. `input` is the module's own words, or a variant of them in which every
  /// instruction has the same place and size.
  Vector<Word> write(Words input);

private:
  struct Edit {
    Point point;
    uint32_t begin;  // in code_
    uint32_t size;
    uint32_t dropped;
  };
  struct Input {
    Id entryFunction;
    Id variable;
  };

  void encode(Vector<Word>& stream, Op op, Words operands, Words more) {
    const size_t size = 1 + operands.size() + more.size();
    if (size > spv::OpCodeMask) [[unlikely]]
      tooLong();
    Word* out = stream.extend(size);
    *out++ = static_cast<Word>(size << spv::WordCountShift) | word(op);
    for (const Word operand : operands) *out++ = operand;
    for (const Word operand : more) *out++ = operand;
  }
  [[gnu::cold]] void tooLong() const;
  [[gnu::cold]] void tooMuch() const;
  void encodeText(Vector<Word>& stream, Op op, Words operands, std::string_view text);
  void jumpTo(Point point);
  Offset pastVariables(Function function);
  [[nodiscard]] Point endOf(Section section) const { return {module_.endOf(section), Point::Rank::After}; }
  void updateEntryPoints();
  void sortEdits();

  const Module& module_;
  Id idBound_;
  Id glslImport_;
  Point cursor_;
  uint32_t cursorBegin_ = 0;
  uint32_t cursorDropped_ = 0;
  uint32_t newFunctions_ = 0;
  Vector<Edit> edits_;
  Vector<Word> code_;
  Vector<Word> names_;
  Vector<Word> annotations_;
  Vector<Word> declarations_;
  Vector<spv::Capability> capabilities_;
  Vector<Id> sharedVariables_;
  Vector<Input> inputs_;
  Map<Id, Id> redirections_;
  Map<Offset, Offset> functionStarts_;
};

/// Moves the cursor for a while.
class CursorAt {
public:
  CursorAt(Editor& editor, Point point) : editor_(editor), previous_(editor.cursor()) { editor.moveTo(point); }
  CursorAt(const CursorAt&) = delete;
  CursorAt& operator=(const CursorAt&) = delete;
  ~CursorAt() { editor_.moveTo(previous_); }

private:
  Editor& editor_;
  Point previous_;
};

/// The first OpLabel of a function; inert if it has no body.
Instruction firstLabelOf(const Module& module, Function function);

}  // namespace renderscale::ir
