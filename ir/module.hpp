// A read-only index over the caller's words. Every read is checked here, so passes need no checks of their own. A bad
// read records a fault, unless there is one already, and yields 0 or an "inert" instruction. That is an instruction
// which converts to false, and which is safe to go on reading from.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <llvm/ADT/iterator_range.h>

#include "ir/map.hpp"
#include "ir/opcodes.hpp"

namespace renderscale::ir {

class Module;

/// A position in the input, in words. 0 stands for no instruction.
using Offset = uint32_t;
using Words = llvm::ArrayRef<Word>;

inline constexpr Offset kHeaderWords = 5;
inline constexpr Id kMaxIdBound = 0x3FFFFF;

class Instruction {
public:
  Instruction(const Module& module, Offset offset);

  explicit operator bool() const { return offset_ != 0; }
  [[nodiscard]] Op op() const { return static_cast<Op>(first_ & spv::OpCodeMask); }
  [[nodiscard]] bool is(Op other) const { return op() == other; }
  [[nodiscard]] uint32_t size() const { return first_ >> spv::WordCountShift; }
  [[nodiscard]] Offset offset() const { return offset_; }
  [[nodiscard]] Offset end() const { return offset_ + size(); }
  [[nodiscard]] Role role() const;

  /// Word `index`, counted as the specification does: word 0 holds the opcode.
  Word operator[](uint32_t index) const;
  /// The definition of the id in word `index`.
  [[nodiscard]] Instruction operand(uint32_t index) const;
  /// The words from `index` on.
  [[nodiscard]] Words from(uint32_t index) const;
  [[nodiscard]] std::string_view string(uint32_t index) const;

  /// For instructions that have both a result type and a result.
  [[nodiscard]] Id type() const { return (*this)[1]; }
  [[nodiscard]] Id result() const { return (*this)[2]; }

private:
  const Module* module_;
  Offset offset_;
  Word first_;
};

/// Steps through consecutive instructions.
class InstructionIterator {
public:
  InstructionIterator(const Module& module, Offset offset) : module_(&module), offset_(offset) {}
  Instruction operator*() const { return {*module_, offset_}; }
  void operator++() { offset_ = (**this).end(); }
  bool operator==(const InstructionIterator& other) const { return offset_ == other.offset_; }

private:
  const Module* module_;
  Offset offset_;
};
using Instructions = llvm::iterator_range<InstructionIterator>;

struct Function {
  Offset begin = 0;  ///< its OpFunction
  Offset end = 0;    ///< past its OpFunctionEnd
};

struct Fault {
  enum class Kind : uint8_t { Malformed, TooLarge };
  Kind kind;
  Offset offset;
  std::string cause;
};

class Module {
public:
  /// Scans the words once. Check fault() before anything else.
  Module(std::span<const Word> words, Pool& pool);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }
  /// These record a fault unless there is one already: a malformed module, or one past a limit.
  [[gnu::cold]] void fail(Offset offset, std::string_view cause) const;
  [[gnu::cold]] void exceed(Offset offset, std::string_view cause) const;

  [[nodiscard]] Pool& pool() const { return definitions_.pool(); }
  /// In this machine's byte order.
  [[nodiscard]] Words words() const { return words_; }
  [[nodiscard]] Id idBound() const { return definitions_.size(); }
  [[nodiscard]] bool isAtLeast(Word major, Word minor) const { return words_[1] >= (major << 16 | minor << 8); }

  [[nodiscard]] Instruction at(Offset offset) const { return {*this, offset}; }
  /// The definition of a word that may not be an id at all. If it has none, the result is inert, and there is no fault.
  [[nodiscard]] Instruction find(Word id) const { return at(id < idBound() ? definitions_[id] : 0); }
  /// The definition of an id. It is inert if an unknown instruction may be what defines it.
  [[nodiscard, gnu::always_inline]] Instruction definition(Id id) const {
    const Instruction found = find(id);
    if (!found && id != 0) [[unlikely]]
      undefined(id);
    return found;
  }
  /// The type of a value. It is inert for an id that is not a value.
  [[nodiscard, gnu::always_inline]] Instruction typeOf(Instruction value) const {
    return value && traits(value.op()).resultWord != 1 ? value.operand(1) : at(0);
  }
  [[nodiscard]] Instruction typeOf(Id id) const { return typeOf(definition(id)); }

  [[nodiscard]] Instructions between(Offset begin, Offset end) const { return {{*this, begin}, {*this, end}}; }
  [[nodiscard]] Instructions section(Section which) const { return between(beginOf(which), endOf(which)); }
  [[nodiscard]] Offset endOf(Section which) const { return sectionEnds_[word(which)]; }
  [[nodiscard]] Offset beginOf(Section which) const {
    return which == Section::Capabilities ? kHeaderWords : sectionEnds_[word(which) - 1];
  }
  [[nodiscard]] bool isGlobal(Instruction instruction) const {
    return instruction.offset() < beginOf(Section::Functions);
  }

  // Lists that the scan has made, each in the module's order.
  [[nodiscard]] std::span<const Offset> globalVariables() const { return globals_; }
  [[nodiscard]] std::span<const Offset> uniqueTypes() const { return uniqueTypes_; }
  [[nodiscard]] std::span<const Offset> loads() const { return loads_; }
  /// Instructions in the roles Effect and Foreign.
  [[nodiscard]] std::span<const Offset> effects() const { return effects_; }
  [[nodiscard]] std::span<const Offset> imageInstructions() const { return imageInstructions_; }
  [[nodiscard]] std::span<const Offset> atomics() const { return atomics_; }
  /// Barriers and subgroup operations.
  [[nodiscard]] std::span<const Offset> cooperation() const { return cooperation_; }
  /// The instructions in functions whose meaning we don't know, including those of unknown extended sets.
  [[nodiscard]] std::span<const Offset> foreign() const { return foreign_; }
  [[nodiscard]] std::span<const Function> functions() const { return functions_; }
  /// The function that holds an instruction; empty for a global one.
  [[nodiscard]] Function functionAround(Offset offset) const;
  [[nodiscard]] Function functionNamed(Id id) const { return functionAround(find(id).offset()); }

  /// The OpFunctionParameters of the function that holds the instruction, or that the instruction begins.
  [[nodiscard]] Vector<Instruction> parametersAround(Instruction instruction) const;

  /// The id of GLSL.std.450, or 0.
  [[nodiscard]] Id glslImport() const { return glslImport_; }
  /// Which GLSL.std.450 instruction this is; GLSLstd450Bad for any other.
  [[nodiscard]] GLSLstd450 glslOpcode(Instruction instruction) const;
  /// Whether it has any instruction in Role::Foreign.
  [[nodiscard]] bool hasForeign() const { return hasForeign_; }
  [[nodiscard]] bool declares(spv::Capability capability) const;
  [[nodiscard]] OpcodeTraits traits(Op op) const { return traits_[std::min(word(op), kOpcodeRows - 1)]; }

private:
  friend class Instruction;

  bool readHeader();
  class Indexer;
  bool scanDeclarations(Indexer& indexer);
  bool scanFunctions(Indexer& indexer);
  bool checkDefinitions(uint32_t results);
  bool noteRare(Instruction instruction);
  bool noteBoundary(Instruction instruction);
  void defineForeignResults();
  bool checkCompleteness();
  void readImports();
  [[gnu::cold]] bool reject(Offset offset) const;
  [[gnu::cold]] void undefined(Id id) const;
  [[gnu::cold]] void missingOperand(Instruction instruction) const;

  Words words_;
  const OpcodeTraits* traits_;
  Vector<Word> swapped_;
  Vector<Offset> definitions_;
  Vector<Offset> globals_;
  Vector<Offset> uniqueTypes_;
  Vector<Offset> loads_;
  Vector<Offset> effects_;
  Vector<Offset> imageInstructions_;
  Vector<Offset> atomics_;
  Vector<Offset> cooperation_;
  Vector<Offset> foreign_;
  Vector<Function> functions_;
  std::array<Offset, word(Section::Functions) + 1> sectionEnds_{};
  Id glslImport_ = 0;
  bool hasForeign_ = false;
  mutable std::optional<Fault> fault_;
};

inline Instruction::Instruction(const Module& module, Offset offset)
    : module_(&module), offset_(offset), first_(offset != 0 ? module.words_.data()[offset] : 0) {}

inline Role Instruction::role() const { return module_->traits(op()).role; }

[[gnu::always_inline]] inline Word Instruction::operator[](uint32_t index) const {
  if (index < size()) [[likely]]
    return module_->words_.data()[offset_ + index];
  module_->missingOperand(*this);
  return 0;
}

inline Instruction Instruction::operand(uint32_t index) const { return module_->definition((*this)[index]); }

inline Words Instruction::from(uint32_t index) const {
  return index < size() ? Words(module_->words_.data() + offset_ + index, size() - index) : Words();
}

}  // namespace renderscale::ir
