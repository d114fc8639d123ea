// Names for the operands of instructions, as in `as::Load(instruction).pointer()`. A view doesn't check its opcode, but
// reads through it are checked like any other. The view of the image opcodes is in image_instruction.hpp.
#pragma once

#include "ir/module.hpp"

namespace renderscale::ir::as {

struct View : Instruction {
  View(const Instruction& instruction) : Instruction(instruction) {}

protected:
  [[nodiscard, gnu::always_inline]] Word at(uint32_t index) const { return (*this)[index]; }
};

// Types and labels.

/// An instruction with a result but no result type.
struct Named : View {
  using View::View;
  [[nodiscard]] Id id() const { return at(1); }
};

struct NumberType : Named {
  using Named::Named;
  [[nodiscard]] Word width() const { return at(2); }
  [[nodiscard]] bool isSigned() const { return at(3) != 0; }
};

/// A vector, matrix or array type.
struct SequenceType : Named {
  using Named::Named;
  [[nodiscard]] Instruction element() const { return operand(2); }
  /// The number of lanes of a vector, or of columns of a matrix.
  [[nodiscard]] Word count() const { return at(3); }
  /// The constant that gives an array's length.
  [[nodiscard]] Instruction length() const { return operand(3); }
};

struct StructType : Named {
  using Named::Named;
  [[nodiscard]] uint32_t memberCount() const { return size() - 2; }
  [[nodiscard]] Id memberId(uint32_t index) const { return at(2 + std::min(index, 0xFFFFU)); }
};

struct PointerType : Named {
  using Named::Named;
  [[nodiscard]] spv::StorageClass storage() const { return static_cast<spv::StorageClass>(at(2)); }
  [[nodiscard]] Instruction pointee() const { return operand(3); }
};

struct ImageType : Named {
  using Named::Named;
  /// spv::Dim::Max for an inert instruction.
  [[nodiscard]] spv::Dim dimension() const { return *this ? static_cast<spv::Dim>(at(3)) : spv::Dim::Max; }
  [[nodiscard]] bool isLayered() const { return at(5) != 0; }
  [[nodiscard]] bool isStorage() const { return at(7) == 2; }
};

struct SampledImageType : Named {
  using Named::Named;
  [[nodiscard]] Instruction imageType() const { return operand(2); }
};

// Annotations.

struct Import : Named {
  using Named::Named;
  [[nodiscard]] std::string_view name() const { return string(2); }
};

/// An OpName, or an OpString with its own id as the target.
struct Name : View {
  using View::View;
  [[nodiscard]] Id target() const { return at(1); }
  [[nodiscard]] std::string_view text() const { return string(2); }
  [[nodiscard]] Words textWords() const { return from(2); }
};

struct Decoration : View {
  using View::View;
  [[nodiscard]] Id target() const { return at(1); }
  [[nodiscard]] spv::Decoration kind() const { return static_cast<spv::Decoration>(at(2)); }
  [[nodiscard]] Word value() const { return at(3); }
};

struct ExecutionMode : View {
  using View::View;
  [[nodiscard]] Id function() const { return at(1); }
  [[nodiscard]] spv::ExecutionMode mode() const { return static_cast<spv::ExecutionMode>(at(2)); }
};

// Values.

/// Any instruction with a result type whose operands are all alike: arithmetic, a composite, a constant.
struct Operation : View {
  using View::View;
  [[nodiscard]] uint32_t firstWord() const { return is(Op::OpExtInst) ? 5 : 3; }
  [[nodiscard]] Words arguments() const { return from(firstWord()); }
  [[nodiscard]] Word argument(uint32_t index) const { return at(firstWord() + index); }
};

struct ExtInst : Operation {
  using Operation::Operation;
  [[nodiscard]] Id set() const { return at(3); }
  [[nodiscard]] Word number() const { return at(4); }
};

struct Select : View {
  using View::View;
  [[nodiscard]] Id condition() const { return at(3); }
  [[nodiscard]] Id ifTrue() const { return at(4); }
  [[nodiscard]] Id ifFalse() const { return at(5); }
};

struct Phi : View {
  using View::View;
  [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(from(3).size() / 2); }
  [[nodiscard]] Id value(uint32_t index) const { return at(3 + 2 * index); }
  [[nodiscard]] Id block(uint32_t index) const { return at(4 + 2 * index); }
};

/// An extraction with literal indices or, from a vector, with one index that is an id.
struct Extract : View {
  using View::View;
  [[nodiscard]] Id composite() const { return at(3); }
  [[nodiscard]] Words indices() const { return from(4); }
  [[nodiscard]] Id dynamicIndex() const { return at(4); }
};

struct Insert : View {
  using View::View;
  [[nodiscard]] Id object() const { return at(is(Op::OpCompositeInsert) ? 3 : 4); }
  [[nodiscard]] Id composite() const { return at(is(Op::OpCompositeInsert) ? 4 : 3); }
  [[nodiscard]] Words indices() const { return from(5); }
  [[nodiscard]] Id dynamicIndex() const { return at(5); }
};

struct Shuffle : View {
  using View::View;
  [[nodiscard]] Id first() const { return at(3); }
  [[nodiscard]] Id second() const { return at(4); }
  [[nodiscard]] Words picks() const { return from(5); }
  [[nodiscard]] Word pick(uint32_t lane) const { return at(5 + lane); }
};

// Memory.

struct Variable : View {
  using View::View;
  [[nodiscard]] spv::StorageClass storage() const { return static_cast<spv::StorageClass>(at(3)); }
  /// 0 if it has none.
  [[nodiscard]] Id initializer() const { return size() > 4 ? at(4) : 0; }
};

/// This view also fits a copy of a pointer, which has no indices.
struct AccessChain : View {
  using View::View;
  [[nodiscard]] Id base() const { return at(3); }
  [[nodiscard]] Words indices() const { return from(4); }
};

struct Load : View {
  using View::View;
  [[nodiscard]] Id pointer() const { return at(3); }
};

/// This view also fits an OpCopyMemory, whose `value` is the pointer that it reads.
struct Store : View {
  static constexpr uint32_t kValueWord = 2;
  using View::View;
  [[nodiscard]] Id pointer() const { return at(1); }
  [[nodiscard]] Id value() const { return at(kValueWord); }
};

// Control flow.

struct Call : View {
  static constexpr uint32_t kFirstArgumentWord = 4;
  using View::View;
  [[nodiscard]] Id function() const { return at(3); }
  [[nodiscard]] Words arguments() const { return from(kFirstArgumentWord); }
};

struct Return : View {
  using View::View;
  [[nodiscard]] Id value() const { return at(1); }
};

/// An OpSelectionMerge or OpLoopMerge.
struct Merge : View {
  using View::View;
  [[nodiscard]] Id block() const { return at(1); }
};

/// An OpBranchConditional or OpSwitch.
struct Branch : View {
  using View::View;
  [[nodiscard]] Id condition() const { return at(1); }
  /// The target labels, with any literals that lie between them.
  [[nodiscard]] Words targets() const { return from(2); }
};

}  // namespace renderscale::ir::as
