#include "ir/editor.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include <llvm/ADT/STLExtras.h>

namespace renderscale::ir {
namespace {

constexpr uint32_t kMaxAddedWords = (64 << 20) / sizeof(Word);

}  // namespace

Instruction firstLabelOf(const Module& module, Function function) {
  for (const Instruction instruction : module.between(function.begin, function.end)) {
    if (instruction.is(Op::OpLabel)) return instruction;
  }
  return module.at(0);
}

Editor::Editor(const Module& module)
    : module_(module),
      idBound_(module.idBound()),
      glslImport_(module.glslImport()),
      edits_(module.pool()),
      code_(module.pool()),
      names_(module.pool()),
      annotations_(module.pool()),
      declarations_(module.pool()),
      capabilities_(module.pool()),
      sharedVariables_(module.pool()),
      inputs_(module.pool()),
      redirections_(module.pool()),
      functionStarts_(module.pool()) {}

Point Editor::variablesOf(Function function) {
  const Instruction label = firstLabelOf(module_, function);
  if (!label) module_.fail(function.begin, "a function that is used has no body");
  return Point::after(label);
}

Offset Editor::pastVariables(Function function) {
  uint32_t& start = functionStarts_[function.begin];
  if (start == 0) {
    start = variablesOf(function).offset();
    for (const Instruction instruction : module_.between(start, start != 0 ? function.end : 0)) {
      if (instruction.is(Op::OpVariable)) {
        start = instruction.end();
      } else if (!instruction.is(Op::OpLine) && !instruction.is(Op::OpNoLine) && !instruction.is(Op::OpExtInst) &&
                 !instruction.is(Op::OpUndef)) {
        break;
      }
    }
  }
  return start;
}

/// A few words of input can ask for thousands of words of output, so the limits are checked here and not only in
/// write().
void Editor::jumpTo(Point point) {
  if (idBound_ > kMaxIdBound || code_.size() > kMaxAddedWords) [[unlikely]]
    tooMuch();
  if (code_.size() != cursorBegin_ || cursorDropped_ != 0) {
    edits_.push({cursor_, cursorBegin_, code_.size() - cursorBegin_, cursorDropped_});
  }
  cursor_ = point;
  cursorBegin_ = code_.size();
  cursorDropped_ = 0;
}

void Editor::replace(Instruction instruction) {
  jumpTo({instruction.offset(), Point::Rank::Instead});
  cursorDropped_ = instruction.size();
}

void Editor::decorate(Id target, spv::Decoration decoration, Words operands) {
  encode(annotations_, Op::OpDecorate, {target, word(decoration)}, operands);
}

void Editor::decorateMember(Id type, uint32_t member, spv::Decoration decoration, Words operands) {
  encode(annotations_, Op::OpMemberDecorate, {type, member, word(decoration)}, operands);
}

void Editor::name(Id target, std::string_view text) { encodeText(names_, Op::OpName, target, text); }

void Editor::nameMember(Id type, uint32_t member, std::string_view text) {
  encodeText(names_, Op::OpMemberName, {type, member}, text);
}

void Editor::encodeText(Vector<Word>& stream, Op op, Words operands, std::string_view text) {
  const uint32_t first = stream.size();
  encode(stream, op, operands, {});
  const auto size = static_cast<Word>(text.size() / sizeof(Word) + 1);
  Word* out = stream.extend(size);
  out[size - 1] = 0;
  std::memcpy(out, text.data(), text.size());
  stream[first] += size << spv::WordCountShift;
}

void Editor::tooLong() const {
  module_.exceed(cursor_.offset(), "a patched instruction would pass SPIR-V's limit of 65535 words");
}

void Editor::tooMuch() const {
  module_.exceed(
      3, idBound_ > kMaxIdBound ? "patching would pass SPIR-V's id limit" : "patching would add more than 64 MiB");
}

void Editor::require(spv::Capability capability) {
  if (llvm::is_contained(capabilities_, capability)) return;
  capabilities_.push(capability);
  if (module_.declares(capability)) return;
  const CursorAt at(*this, endOf(Section::Capabilities));
  emit(Op::OpCapability, word(capability));
}

Id Editor::glslImport() {
  if (glslImport_ == 0) {
    glslImport_ = newId();
    const CursorAt at(*this, {module_.endOf(Section::Imports), Point::Rank::Before});
    encodeText(code_, Op::OpExtInstImport, glslImport_, "GLSL.std.450");
  }
  return glslImport_;
}

Id Editor::declareVariable(Id pointerType, spv::StorageClass storage, Id initializer) {
  const Id variable = newId();
  declare(Op::OpVariable, {pointerType, variable, word(storage)}, initializer != 0 ? Words(initializer) : Words());
  sharedVariables_.push(variable);
  return variable;
}

void Editor::updateEntryPoints() {
  const auto redirected = [&](Id function) { return redirections_.find(function).value_or(function); };
  const auto byFunction = [](Input a, Input b) { return a.entryFunction < b.entryFunction; };
  std::sort(inputs_.begin(), inputs_.end(), [](Input a, Input b) {
    return std::tie(a.entryFunction, a.variable) < std::tie(b.entryFunction, b.variable);
  });
  Vector<Word> operands(module_.pool());
  for (const EntryPoint entry : entryPoints(module_)) {
    operands.truncate(0);
    operands.append({word(entry.model()), redirected(entry.function())});
    operands.append(entry.from(3));
    const auto list = [&](Id variable) {
      if (variable >= module_.idBound() || !llvm::is_contained(entry.variables(), variable)) operands.push(variable);
    };
    for (const Input input :
         llvm::make_range(std::equal_range(inputs_.begin(), inputs_.end(), Input{entry.function(), 0}, byFunction))) {
      list(input.variable);
    }
    // Before SPIR-V 1.4 the list holds only inputs and outputs.
    if (module_.isAtLeast(1, 4)) std::ranges::for_each(sharedVariables_, list);
    replace(entry);
    emit(Op::OpEntryPoint, operands);
    if (module_.fault()) return;
  }
  if (redirections_.empty()) return;
  // The name moves to the new entry function, or a translation to source would have two functions called main.
  for (const as::Name name : module_.section(Section::Names)) {
    if (!name.is(Op::OpName) || redirected(name.target()) == name.target()) continue;
    replace(name);
    emit(Op::OpName, redirected(name.target()), name.textWords());
    encodeText(code_, Op::OpName, name.target(), "rs_kernel");
  }
  for (const as::ExecutionMode mode : module_.section(Section::ExecutionModes)) {
    if (!mode.is(Op::OpExecutionMode) && !mode.is(Op::OpExecutionModeId)) continue;
    replace(mode);
    emit(mode.op(), redirected(mode.function()), mode.from(2));
  }
}

/// Sorts by point, and then in the order of writing. Companions leave the edits far from sorted, so for many edits a
/// radix sort is faster than comparing.
void Editor::sortEdits() {
  if (edits_.size() < 48) {
    std::ranges::sort(edits_, {}, [](const Edit& edit) { return uint64_t{edit.point.key_} << 32 | edit.begin; });
    return;
  }
  constexpr uint32_t kMaxDigitBits = 11;
  const auto keyBits = static_cast<uint32_t>(std::bit_width(std::ranges::max(edits_, {}, &Edit::point).point.key_));
  const uint32_t digitBits = std::min(static_cast<uint32_t>(std::bit_width(edits_.size())), kMaxDigitBits);
  Vector<Edit> sorted(module_.pool());
  sorted.extend(edits_.size());
  std::array<uint32_t, 1 << kMaxDigitBits> storage;
  const std::span starts(storage.data(), size_t{1} << digitBits);
  for (uint32_t shift = 0; shift < keyBits; shift += digitBits) {
    const auto placeOf = [&](const Edit& edit) -> uint32_t& {
      return starts[edit.point.key_ >> shift & (starts.size() - 1)];
    };
    std::ranges::fill(starts, 0);
    for (const Edit& edit : edits_) ++placeOf(edit);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const Edit& edit : edits_) sorted[placeOf(edit)++] = edit;
    std::swap(edits_, sorted);
  }
}

Vector<Word> Editor::write(Words input) {
  assert(input.size() == module_.words().size());
  updateEntryPoints();
  for (const auto& [section, stream] : {std::pair{Section::Names, &names_},
                                        {Section::Annotations, &annotations_},
                                        {Section::Declarations, &declarations_}}) {
    jumpTo(endOf(section));
    code_.append(std::exchange(*stream, Vector<Word>(module_.pool())));
  }
  jumpTo({});
  if (module_.fault()) return Vector<Word>(module_.pool());
  sortEdits();

  Vector<Word> output(module_.pool());
  Word* out = output.extend(input.size() + code_.size());
  size_t copied = 0;
  for (const Edit& edit : edits_) {
    const size_t offset = std::min<size_t>(edit.point.offset(), input.size());
    if (offset > copied) out = std::copy(input.begin() + copied, input.begin() + offset, out);
    out = std::copy_n(code_.begin() + edit.begin, edit.size, out);
    copied = std::max(copied, offset + edit.dropped);
  }
  out = std::copy(input.begin() + copied, input.end(), out);
  output.truncate(static_cast<size_t>(out - output.begin()));
  output[3] = idBound_;
  return output;
}

}  // namespace renderscale::ir
