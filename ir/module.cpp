#include "ir/module.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SwapByteOrder.h>

namespace renderscale::ir {
namespace {

static_assert(std::endian::native == std::endian::little, "strings are read in place");

// The scan makes room in its lists once for this many words, so that it can note without branching.
constexpr Offset kStride = 1024;

std::string opcodeText(Op op) { return "opcode " + std::to_string(word(op)); }

}  // namespace

std::string_view Instruction::string(uint32_t index) const {
  const Words rest = from(index);
  const std::string_view bytes(reinterpret_cast<const char*>(rest.data()), rest.size() * sizeof(Word));
  const size_t length = bytes.find('\0');
  if (length == std::string_view::npos && *this) module_->fail(offset_, "a string has no end");
  return bytes.substr(0, length);
}

Module::Module(std::span<const Word> words, Pool& pool)
    : words_(words.data(), words.size()),
      traits_(opcodeTraits().data()),
      swapped_(pool),
      definitions_(pool),
      globals_(pool),
      loads_(pool),
      effects_(pool),
      landmarks_(pool),
      functions_(pool) {
  if (readHeader() && scanDeclarations() && scanFunctions() && checkCompleteness()) readImports();
}

bool Module::readHeader() {
  if (!words_.empty() && words_[0] == llvm::ByteSwap_32(spv::MagicNumber)) {
    llvm::transform(words_, swapped_.extend(words_.size()), llvm::ByteSwap_32);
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
    fail(3, "the id bound is past SPIR-V's limit of " + std::to_string(kMaxIdBound), Fault::Kind::TooLarge);
  } else {
    std::memset(definitions_.extend(words_[3]), 0, words_[3] * sizeof(Offset));
  }
  return !fault_;
}

/// Checks the instruction's length and records its result. This is the hot loop's body: it has no branch that a
/// well-formed module takes.
[[gnu::always_inline]] inline std::optional<OpcodeTraits> Module::index(Offset offset) {
  const Word* instruction = words_.data() + offset;
  const uint32_t size = instruction[0] >> spv::WordCountShift;
  const OpcodeTraits row = traits(static_cast<Op>(instruction[0] & spv::OpCodeMask));
  if (size >= row.minWords && size <= words_.size() - offset) [[likely]] {
    const Word hasResult = -static_cast<Word>(row.resultWord != 0);
    const Id id = instruction[row.resultWord] & hasResult;
    if (id < idBound() && (id | ~hasResult) != 0 && definitions_[id] == 0) [[likely]] {
      definitions_[id] = offset & hasResult;
      return row;
    }
  }
  reject(offset);
  return std::nullopt;
}

void Module::reject(Offset offset) const {
  const Instruction instruction = at(offset);
  const OpcodeTraits row = traits(instruction.op());
  if (instruction.size() == 0) return fail(offset, "an instruction has a word count of 0");
  if (instruction.end() > words_.size()) return fail(offset, "truncated: an instruction runs past the end");
  if (instruction.size() < row.minWords) return missingOperand(instruction);
  const Id id = instruction[row.resultWord];
  if (id == 0 || id >= idBound()) return fail(offset, "result id " + std::to_string(id) + " is outside the id bound");
  fail(offset, "id " + std::to_string(id) + " is defined twice");
}

bool Module::scanDeclarations() {
  Offset offset = kHeaderWords;
  while (offset < words_.size() && !at(offset).is(Op::OpFunction)) {
    const auto row = index(offset);
    if (!row) return false;
    if (row->role == Role::Variable) globals_.push(offset);
    hasForeign_ |= row->role == Role::Foreign;
    offset = at(offset).end();
    sectionEnds_[word(row->section)] = offset;
  }
  sectionEnds_[word(Section::Functions)] = static_cast<Offset>(words_.size());
  sectionEnds_[word(Section::Declarations)] = offset;
  Offset previous = kHeaderWords;
  for (Offset& end : sectionEnds_) previous = end = std::max(end, previous);
  return true;
}

bool Module::scanFunctions() {
  const Offset end = endOf(Section::Functions);
  for (Offset offset = beginOf(Section::Functions); offset < end;) {
    const Offset pause = std::min(end, offset + kStride);
    Offset* load = loads_.extend(kStride);
    Offset* effect = effects_.extend(kStride);
    for (; offset < pause; offset += words_.data()[offset] >> spv::WordCountShift) {
      const auto row = index(offset);
      if (!row) return false;
      *load = *effect = offset;
      load += row->role == Role::Load;
      effect += (row->role == Role::Effect) | (row->role == Role::Foreign);
      if (row->role > Role::Effect && !noteLandmark(at(offset))) [[unlikely]]
        return false;
    }
    loads_.truncate(static_cast<size_t>(load - loads_.begin()));
    effects_.truncate(static_cast<size_t>(effect - effects_.begin()));
  }
  return true;
}

bool Module::noteLandmark(Instruction instruction) {
  const bool insideFunction = !functions_.empty() && functions_.back().end == 0;
  if (instruction.role() == Role::Foreign) {
    hasForeign_ = true;
    // An opcode newer than our headers: where a type leads, a result follows.
    const bool leadsWithType = instruction.size() > 2 && traits(find(instruction[1]).op()).resultWord == 1;
    if (leadsWithType && instruction[2] != 0 && instruction[2] < idBound() && !find(instruction[2])) {
      definitions_[instruction[2]] = instruction.offset();
    }
  }
  if (instruction.role() != Role::Boundary) {
    landmarks_.push(instruction.offset());
  } else if (instruction.is(Op::OpFunction) == insideFunction) {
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
  if (beginOf(Section::EntryPoints) == endOf(Section::EntryPoints) && !declares(spv::Capability::Linkage)) {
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

/// Instructions from sets that we don't know are as foreign as unknown opcodes.
void Module::readImports() {
  Map unknownSets(pool());
  for (const Instruction import : section(Section::Imports)) {
    if (!import.is(Op::OpExtInstImport)) continue;
    const std::string_view name = import.string(2);
    if (name == "GLSL.std.450") {
      glslImport_ = import[1];
    } else if (!name.starts_with("NonSemantic.") && !name.ends_with("DebugInfo.100")) {
      unknownSets[{import[1]}] = 1;
    }
  }
  if (unknownSets.empty()) return;
  for (const Offset offset : effects_) {
    if (at(offset).is(Op::OpExtInst) && unknownSets.find({at(offset)[3]})) landmarks_.push(offset);
  }
  std::sort(landmarks_.begin(), landmarks_.end());
}

GLSLstd450 Module::glslOpcode(Instruction instruction) const {
  if (!instruction.is(Op::OpExtInst)) return GLSLstd450Bad;
  const bool isGlsl = instruction[3] == glslImport_ || instruction.operand(3).string(2) == "GLSL.std.450";
  return isGlsl && instruction[4] < GLSLstd450Count ? static_cast<GLSLstd450>(instruction[4]) : GLSLstd450Bad;
}

Function Module::functionAround(Offset offset) const {
  const Function* found = llvm::partition_point(functions_, [&](Function function) { return function.end <= offset; });
  return found != functions_.end() && found->begin <= offset ? *found : Function{};
}

bool Module::declares(spv::Capability capability) const {
  for (const Instruction instruction : section(Section::Capabilities)) {
    if (instruction.is(Op::OpCapability) && instruction[1] == word(capability)) return true;
  }
  return false;
}

void Module::fail(Offset offset, std::string cause, Fault::Kind kind) const {
  if (!fault_) fault_ = Fault{kind, offset, std::move(cause)};
}

void Module::undefined(Id id) const {
  if (fault_ || (hasForeign_ && id < idBound())) return;
  // Reads don't say where they come from, so name the first instruction that could be the user.
  Offset user = 0;
  for (const Instruction instruction : between(beginOf(Section::Declarations), endOf(Section::Functions))) {
    if (user == 0 && llvm::is_contained(instruction.from(1), id)) user = instruction.offset();
  }
  fail(user, "id " + std::to_string(id) + " is used but never defined");
}

void Module::missingOperand(Instruction instruction) const {
  if (instruction && !fault_) fail(instruction.offset(), opcodeText(instruction.op()) + " lacks an operand");
}

}  // namespace renderscale::ir
