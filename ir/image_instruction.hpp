// One view of the thirty or so opcodes that read, write or measure an image.
#pragma once

#include "ir/views.hpp"

namespace renderscale::ir {

enum class ImageAction : uint8_t { Sample, Gather, Fetch, Read, Write, QuerySize, TexelPointer };

struct ImageOpcode {
  ImageAction action;
  bool compares = false;  ///< takes a depth reference
  bool projects = false;
  bool sparse = false;
};

/// A query whose answer doesn't depend on the image's size doesn't count.
bool isImageOpcode(Op op);

using ImageOperand = spv::ImageOperandsMask;

class ImageInstruction : public Instruction {
public:
  /// For an instruction in Role::Image.
  ImageInstruction(const Instruction& instruction) : Instruction(instruction) {}

  [[nodiscard]] ImageAction action() const { return opcode().action; }
  using Instruction::is;
  [[nodiscard]] bool is(ImageAction other) const { return action() == other; }
  [[nodiscard]] bool compares() const { return opcode().compares; }
  [[nodiscard]] bool projects() const { return opcode().projects; }
  [[nodiscard]] bool isSparse() const { return opcode().sparse; }

  [[nodiscard]] uint32_t imageWord() const { return action() == ImageAction::Write ? 1 : 3; }
  [[nodiscard]] uint32_t coordinateWord() const { return imageWord() + 1; }
  /// Where the mask of optional operands is, or would be.
  [[nodiscard]] uint32_t maskWord() const {
    return coordinateWord() +
           (opcode().compares || action() == ImageAction::Gather || action() == ImageAction::Write ? 2 : 1);
  }
  /// Where an optional operand starts, or 0.
  [[nodiscard]] uint32_t wordOf(ImageOperand which) const {
    const bool hasMask = !is(ImageAction::QuerySize) && !is(ImageAction::TexelPointer) && maskWord() < size();
    return hasMask && ((*this)[maskWord()] & word(which)) != 0 ? wordOfPresent(which) : 0;
  }

  [[nodiscard]] Id image() const { return (*this)[imageWord()]; }
  [[nodiscard]] Id coordinate() const { return (*this)[coordinateWord()]; }
  [[nodiscard]] uint32_t texelWord() const { return coordinateWord() + 1; }
  /// What a store writes, or the depth that a sample is compared with.
  [[nodiscard]] Id texel() const { return (*this)[texelWord()]; }
  /// An optional operand, or 0.
  [[nodiscard]] Id optional(ImageOperand which) const {
    const uint32_t index = wordOf(which);
    return index != 0 ? (*this)[index] : 0;
  }
  /// The level that a fetch, store, query or explicit sample names, or 0.
  [[nodiscard]] Id level() const { return is(Op::OpImageQuerySizeLod) ? (*this)[4] : optional(ImageOperand::Lod); }
  /// One of the two explicit gradients, or 0.
  [[nodiscard]] Id gradient(uint32_t axis) const {
    const uint32_t index = wordOf(ImageOperand::Grad);
    return index != 0 ? (*this)[index + axis] : 0;
  }
  /// The one offset of all texels, or 0.
  [[nodiscard]] Id texelOffset() const { return optional(ImageOperand::ConstOffset) | optional(ImageOperand::Offset); }
  /// A gather's array of four offsets, or 0.
  [[nodiscard]] Id gatherOffsets() const {
    return optional(ImageOperand::ConstOffsets) | optional(ImageOperand::Offsets);
  }

private:
  [[nodiscard]] uint32_t wordOfPresent(ImageOperand which) const;
  static constexpr Word kOpcodeCount = word(Op::OpImageSparseRead) + 1;
  static const std::array<ImageOpcode, kOpcodeCount> kOpcodes;
  [[nodiscard]] const ImageOpcode& opcode() const { return kOpcodes[std::min(word(op()), kOpcodeCount - 1)]; }
};

/// The OpTypeImage in an image type or a sampled image type; inert for other types.
as::ImageType imageTypeIn(const Module& module, Instruction type);

}  // namespace renderscale::ir
