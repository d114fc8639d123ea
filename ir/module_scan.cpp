// The single pass over the words that builds a module's index. Opcodes come in no pattern that a processor can predict,
// so the loops here avoid any branch that depends on a common opcode.
#include <algorithm>

#include <llvm/Support/SwapByteOrder.h>

#include "ir/views.hpp"

namespace renderscale::ir {
namespace {

// The scan reserves room in its lists for this many words at a time.
constexpr Offset kStride = 512;

/// Appends to a list without branching, for one stride.
class Notes {
public:
  explicit Notes(Vector<Offset>& list) : list_(list), next_(list.extend(kStride + 1)) {}
  Notes(const Notes&) = delete;
  Notes& operator=(const Notes&) = delete;
  ~Notes() { list_.truncate(static_cast<size_t>(next_ - list_.begin())); }

  void addIf(bool wanted, Offset offset) {
    *next_ = offset;
    next_ += wanted;
  }

private:
  Vector<Offset>& list_;
  Offset* next_;
};

}  // namespace

/// Steps through instructions, and records where each result is defined. One with no result is recorded under id 0.
class Module::Indexer {
public:
  explicit Indexer(Module& module)
      : words_(module.words_.data()),
        traits_(module.traits_),
        definitions_(module.definitions_.begin()),
        end_(static_cast<Offset>(module.words_.size())),
        bound_(module.idBound()) {}

  [[nodiscard]] Offset offset() const { return offset_; }
  [[nodiscard]] Offset endOfStride() const { return std::min(end_, offset_ + kStride); }
  [[nodiscard]] bool done() const { return offset_ == end_; }
  [[nodiscard]] uint32_t results() const { return results_; }
  [[nodiscard]] const OpcodeTraits& peek() const {
    return traits_[std::min(words_[offset_] & spv::OpCodeMask, kOpcodeRows - 1)];
  }

  /// False if the instruction is malformed.
  bool advance(uint32_t resultWord) {
    const uint32_t size = words_[offset_] >> spv::WordCountShift;
    if (size <= resultWord || size > end_ - offset_) return false;
    const uint32_t hasResult = resultWord != 0;
    const Id id = words_[offset_ + resultWord] & -hasResult;
    if (id >= bound_) return false;
    definitions_[id] = offset_;
    results_ += hasResult;
    offset_ += size;
    return true;
  }

private:
  const Word* words_;
  const OpcodeTraits* traits_;
  Offset* definitions_;
  Offset offset_ = kHeaderWords;
  Offset end_;
  Id bound_;
  uint32_t results_ = 0;
};

Module::Module(std::span<const Word> words, Pool& pool)
    : words_(words.data(), words.size()),
      traits_(opcodeTraits().data()),
      swapped_(pool),
      definitions_(pool),
      globals_(pool),
      uniqueTypes_(pool),
      loads_(pool),
      effects_(pool),
      imageInstructions_(pool),
      atomics_(pool),
      cooperation_(pool),
      foreign_(pool),
      functions_(pool) {
  if (!readHeader()) return;
  Indexer indexer(*this);
  if (!scanDeclarations(indexer) || !scanFunctions(indexer) || !checkDefinitions(indexer.results()) ||
      !checkCompleteness())
    return;
  if (hasForeign_) defineForeignResults();
  readImports();
}

bool Module::readHeader() {
  if (!words_.empty() && words_[0] == llvm::ByteSwap_32(spv::MagicNumber)) {
    std::ranges::transform(words_, swapped_.extend(words_.size()), llvm::ByteSwap_32);
    words_ = swapped_;
  }
  if (!words_.empty() && words_[0] != spv::MagicNumber) {
    fail(0, "not SPIR-V: the magic number is missing");
  } else if (words_.size() < kHeaderWords) {
    fail(static_cast<Offset>(words_.size()), "truncated: the header is incomplete");
  } else if (words_[1] >> 16 != 1) {
    fail(1, "the SPIR-V version is not 1.x");
  } else if (words_[3] == 0) {
    fail(3, "the id bound is 0");
  } else if (words_[3] > kMaxIdBound) {
    exceed(3, "the id bound is past SPIR-V's limit of " + std::to_string(kMaxIdBound));
  } else {
    definitions_.resize(words_[3]);
  }
  return !fault_;
}

bool Module::reject(Offset offset) const {
  const Instruction instruction = at(offset);
  if (instruction.size() == 0) {
    fail(offset, "an instruction has a word count of 0");
  } else if (instruction.end() > words_.size()) {
    fail(offset, "truncated: an instruction runs past the end");
  } else {
    const Id id = instruction[traits(instruction.op()).resultWord];
    const bool isOutside = id == 0 || id >= idBound();
    fail(offset, "id " + std::to_string(id) + (isOutside ? " is outside the id bound" : " is defined twice"));
  }
  return false;
}

[[gnu::always_inline]] inline bool Module::scanDeclarations(Indexer& indexer) {
  bool hasForeign = false;
  for (bool atFunction = false; !atFunction && !indexer.done();) {
    Notes globals(globals_);
    Notes types(uniqueTypes_);
    for (const Offset pause = indexer.endOfStride(); indexer.offset() < pause;) {
      const Offset offset = indexer.offset();
      const auto [resultWord, role, section] = indexer.peek();
      atFunction = role == Role::Boundary;
      if (atFunction) break;
      if (!indexer.advance(resultWord)) return reject(offset);
      globals.addIf(role == Role::Variable, offset);
      types.addIf(role == Role::UniqueType, offset);
      hasForeign |= role == Role::Foreign;
      sectionEnds_[word(section)] = indexer.offset();
    }
  }
  hasForeign_ = hasForeign;
  sectionEnds_[word(Section::Declarations)] = indexer.offset();
  sectionEnds_[word(Section::Functions)] = static_cast<Offset>(words_.size());
  Offset previous = kHeaderWords;
  for (Offset& end : sectionEnds_) previous = end = std::max(end, previous);
  return true;
}

[[gnu::always_inline]] inline bool Module::scanFunctions(Indexer& indexer) {
  while (!indexer.done()) {
    Notes loads(loads_);
    Notes effects(effects_);
    for (const Offset pause = indexer.endOfStride(); indexer.offset() < pause;) {
      const Offset offset = indexer.offset();
      const auto [resultWord, role, section] = indexer.peek();
      if (!indexer.advance(resultWord)) return reject(offset);
      loads.addIf(role == Role::Load, offset);
      effects.addIf(role == Role::Effect, offset);
      if (isCommon(role)) continue;
      effects.addIf(role == Role::Foreign, offset);
      if (!noteRare(at(offset))) return false;
    }
  }
  return true;
}

/// Finds a result id that is 0 or defined twice: either leaves fewer definitions than there were results.
bool Module::checkDefinitions(uint32_t results) {
  definitions_[0] = 0;
  uint32_t defined = 0;
  for (const Offset offset : definitions_) defined += offset != 0;
  if (defined == results) return true;
  for (const Instruction instruction : between(kHeaderWords, endOf(Section::Functions))) {
    const uint32_t resultWord = traits(instruction.op()).resultWord;
    const Offset last = resultWord != 0 ? find(instruction[resultWord]).offset() : instruction.offset();
    if (last != instruction.offset()) return reject(std::max(last, instruction.offset()));
  }
  return true;
}

/// For an opcode that is newer than our headers, guess that if the first operand is a type, the second is a result.
void Module::defineForeignResults() {
  const auto define = [&](Instruction unknown) {
    if (unknown.role() != Role::Foreign || unknown.size() < 3 || traits(find(unknown.type()).op()).resultWord != 1)
      return;
    const Id id = unknown.result();
    if (id != 0 && id < idBound() && !find(id)) definitions_[id] = unknown.offset();
  };
  for (const Instruction declaration : section(Section::Declarations)) define(declaration);
  for (const Offset offset : foreign_) define(at(offset));
}

bool Module::noteRare(Instruction instruction) {
  const Role role = instruction.role();
  if (role == Role::Boundary) return noteBoundary(instruction);
  hasForeign_ |= role == Role::Foreign;
  (role == Role::Image         ? imageInstructions_
   : role == Role::Atomic      ? atomics_
   : role == Role::Cooperation ? cooperation_
                               : foreign_)
      .push(instruction.offset());
  return true;
}

bool Module::noteBoundary(Instruction instruction) {
  const bool insideFunction = !functions_.empty() && functions_.back().end == 0;
  if (instruction.is(Op::OpFunction) == insideFunction) {
    fail(instruction.offset(), insideFunction ? "a function starts inside another" : "no function is open to end");
  } else if (insideFunction) {
    functions_.back().end = instruction.end();
  } else {
    functions_.push({instruction.offset(), 0});
  }
  return !fault_;
}

/// Catches modules that were cut between two instructions.
bool Module::checkCompleteness() {
  const Offset end = endOf(Section::Functions);
  if (!functions_.empty() && functions_.back().end == 0) fail(end, "truncated: the last function has no end");
  if (beginOf(Section::MemoryModel) == endOf(Section::MemoryModel)) {
    fail(beginOf(Section::MemoryModel), "truncated or malformed: OpMemoryModel is missing");
  }
  // Extensions have entry points of their own, such as those of data graphs.
  if (beginOf(Section::EntryPoints) == endOf(Section::EntryPoints) && !hasForeign_ &&
      !declares(spv::Capability::Linkage)) {
    fail(beginOf(Section::EntryPoints), "truncated or malformed: there is no entry point");
  }
  const auto requireFunction = [&](Instruction user, uint32_t index) {
    if (find(user[index]).is(Op::OpFunction)) return;
    fail(user.offset(), "truncated or malformed: function " + std::to_string(user[index]) + " is missing");
  };
  for (const Instruction entry : section(Section::EntryPoints)) {
    if (entry.is(Op::OpEntryPoint)) requireFunction(entry, 2);
  }
  for (const Offset offset : effects_) {
    if (at(offset).is(Op::OpFunctionCall)) requireFunction(at(offset), 3);
  }
  return !fault_;
}

/// An instruction of an unknown extended set is treated like an unknown opcode.
void Module::readImports() {
  Set<Id> unknownSets(pool());
  for (const as::Import import : section(Section::Imports)) {
    if (!import.is(Op::OpExtInstImport)) continue;
    const std::string_view name = import.name();
    if (name == "GLSL.std.450") {
      glslImport_ = import.id();
    } else if (!name.starts_with("NonSemantic.") && !name.ends_with("DebugInfo.100")) {
      unknownSets.add(import.id());
    }
  }
  if (unknownSets.empty()) return;
  for (const Offset offset : effects_) {
    if (at(offset).is(Op::OpExtInst) && unknownSets.has(as::ExtInst(at(offset)).set())) foreign_.push(offset);
  }
  std::sort(foreign_.begin(), foreign_.end());
}

}  // namespace renderscale::ir
