// What a module says about its ids: decorations, entry points and source lines.
#pragma once

#include <renderscale/flags.hpp>

#include "ir/views.hpp"

namespace renderscale::ir {

/// Looks up a chosen few decorations, with decoration groups applied.
class Decorations {
public:
  static constexpr uint32_t kWhole = 0xFFFF;

  /// The kinds must be core ones, numbered below 64.
  Decorations(const Module& module, std::initializer_list<spv::Decoration> kinds);

  /// If the target has the decoration, returns its first operand, or 0 if it has no operand.
  [[nodiscard]] std::optional<Word> find(Id target, spv::Decoration kind, uint32_t member = kWhole) const {
    return hasAny(kind) ? values_.find(key(target, word(kind), member)) : std::nullopt;
  }
  [[nodiscard]] bool has(Id target, spv::Decoration kind, uint32_t member = kWhole) const {
    return find(target, kind, member).has_value();
  }
  [[nodiscard]] bool hasAny(spv::Decoration kind) const { return (found_ >> word(kind) & 1) != 0; }
  /// It is spv::BuiltIn::Max if the target is not a built-in.
  [[nodiscard]] spv::BuiltIn builtIn(Id target, uint32_t member = kWhole) const {
    return static_cast<spv::BuiltIn>(find(target, spv::Decoration::BuiltIn, member).value_or(word(spv::BuiltIn::Max)));
  }
  /// Whether anything in the module is decorated as this built-in.
  [[nodiscard]] bool mentions(spv::BuiltIn builtIn) const {
    return word(builtIn) < kCommonBuiltIns ? commonBuiltIns_.has(builtIn) : rareBuiltIns_.has(builtIn);
  }
  /// A bit for each descriptor set below 32 that a decoration names.
  [[nodiscard]] uint32_t descriptorSets() const { return descriptorSets_; }
  /// The constant that is gl_WorkGroupSize, or 0.
  [[nodiscard]] Id workgroupSize() const { return workgroupSize_; }

private:
  static constexpr Word kCommonBuiltIns = 32;

  struct Key {
    Id target;
    Word memberAndKind;
  };
  static Key key(Id target, Word kind, uint32_t member) { return {target, member << 16 | kind}; }
  void add(Id target, uint32_t member, Instruction decoration, uint32_t kindWord);
  void set(Id target, uint32_t member, Word kind, Word value);
  void applyGroup(Id group, Id target, uint32_t member);

  Map<Key, Word> values_;
  uint64_t kinds_ = 0;
  uint64_t found_ = 0;
  Flags<spv::BuiltIn> commonBuiltIns_;
  Set<spv::BuiltIn> rareBuiltIns_;
  uint32_t descriptorSets_ = 0;
  Id workgroupSize_ = 0;
};

class EntryPoint : public Instruction {
public:
  explicit EntryPoint(Instruction instruction) : Instruction(instruction) {}

  [[nodiscard]] spv::ExecutionModel model() const { return static_cast<spv::ExecutionModel>((*this)[1]); }
  [[nodiscard]] Id function() const { return (*this)[2]; }
  [[nodiscard]] Words variables() const { return from(4 + static_cast<uint32_t>(string(3).size() / sizeof(Word))); }
};

Vector<EntryPoint> entryPoints(const Module& module);

struct SourceLine {
  std::string_view file;
  uint32_t line = 0;
};

/// The source lines of instructions, which must be in the module's order.
Vector<SourceLine> sourceLines(const Module& module, std::span<const Offset> instructions);

}  // namespace renderscale::ir
