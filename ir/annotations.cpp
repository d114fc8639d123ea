#include "ir/annotations.hpp"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "ir/types.hpp"

namespace renderscale::ir {

Decorations::Decorations(const Module& module, std::initializer_list<spv::Decoration> kinds)
    : values_(module.pool()), rareBuiltIns_(module.pool()) {
  for (const spv::Decoration kind : kinds) kinds_ |= uint64_t{1} << word(kind);
  for (const Instruction annotation : module.section(Section::Annotations)) {
    switch (annotation.op()) {
      case Op::OpDecorate: add(annotation[1], kWhole, annotation, 2); break;
      case Op::OpMemberDecorate: add(annotation[1], annotation[2], annotation, 3); break;
      case Op::OpGroupDecorate:
        for (const Id target : annotation.from(2)) applyGroup(annotation[1], target, kWhole);
        break;
      case Op::OpGroupMemberDecorate:
        for (uint32_t i = 2; i < annotation.size(); i += 2) applyGroup(annotation[1], annotation[i], annotation[i + 1]);
        break;
      default: break;
    }
  }
}

inline void Decorations::add(Id target, uint32_t member, Instruction decoration, uint32_t kindWord) {
  const Word kind = decoration[kindWord];
  if (kind >= 64 || (kinds_ >> kind & 1) == 0) return;
  set(target, member, kind, kindWord + 1 < decoration.size() ? decoration[kindWord + 1] : 0);
}

void Decorations::set(Id target, uint32_t member, Word kind, Word value) {
  values_[key(target, kind, member)] = value;
  found_ |= uint64_t{1} << kind;
  if (kind == word(spv::Decoration::DescriptorSet) && value < 32) descriptorSets_ |= 1U << value;
  if (kind != word(spv::Decoration::BuiltIn)) return;
  if (value < kCommonBuiltIns) {
    commonBuiltIns_ |= static_cast<spv::BuiltIn>(value);
  } else {
    rareBuiltIns_.add(static_cast<spv::BuiltIn>(value));
  }
  if (value == word(spv::BuiltIn::WorkgroupSize)) workgroupSize_ = target;
}

void Decorations::applyGroup(Id group, Id target, uint32_t member) {
  for (uint64_t rest = found_; rest != 0; rest &= rest - 1) {
    const auto kind = static_cast<Word>(std::countr_zero(rest));
    if (const auto value = values_.find(key(group, kind, kWhole))) set(target, member, kind, *value);
  }
}

Vector<EntryPoint> entryPoints(const Module& module) {
  Vector<EntryPoint> entries(module.pool());
  for (const Instruction entry : module.section(Section::EntryPoints)) {
    if (entry.is(Op::OpEntryPoint)) entries.push(EntryPoint(entry));
  }
  return entries;
}

Vector<SourceLine> sourceLines(const Module& module, std::span<const Offset> instructions) {
  Vector<SourceLine> lines(module.pool());
  Id file = 0;
  uint32_t line = 0;
  for (const Instruction instruction : module.section(Section::Functions)) {
    if (instruction.is(Op::OpLine)) {
      file = instruction[1];
      line = instruction[2];
    } else if (instruction.is(Op::OpNoLine) || instruction.is(Op::OpFunctionEnd)) {
      file = line = 0;
    } else if (const as::ExtInst call(instruction);
               call.is(Op::OpExtInst) && call.number() == NonSemanticShaderDebugInfo100DebugLine &&
               as::Import(module.definition(call.set())).name() == "NonSemantic.Shader.DebugInfo.100") {
      file = as::ExtInst(module.definition(call.argument(0))).argument(0);
      line = integerConstant(module.definition(call.argument(1))).value_or(0);
    }
    if (lines.size() < instructions.size() && instructions[lines.size()] == instruction.offset()) {
      const as::Name name = module.find(file);
      lines.push({name.is(Op::OpString) ? name.text() : "", line});
    }
  }
  return lines;
}

}  // namespace renderscale::ir
