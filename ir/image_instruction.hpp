// One view of the thirty or so opcodes that read, write or measure an image.
#pragma once

#include "ir/module.hpp"

namespace renderscale::ir {

enum class ImageAction : uint8_t { Sample, Gather, Fetch, Read, Write, QuerySize, TexelPointer };

struct ImageOpcode {
  ImageAction action;
  bool compares = false;  ///< takes a depth reference
  bool projects = false;
  bool sparse = false;
};

/// None for other opcodes, and for queries whose answer doesn't depend on the image's size.
std::optional<ImageOpcode> imageOpcode(Op op);

using ImageOperand = spv::ImageOperandsMask;

class ImageInstruction : public Instruction, public ImageOpcode {
public:
  /// For an instruction in Role::Image.
  explicit ImageInstruction(Instruction instruction)
      : Instruction(instruction), ImageOpcode(imageOpcode(instruction.op()).value_or(ImageOpcode{})) {}

  [[nodiscard]] uint32_t imageWord() const { return action == ImageAction::Write ? 1 : 3; }
  [[nodiscard]] uint32_t coordinateWord() const { return imageWord() + 1; }
  /// Where the mask of optional operands is, or would be.
  [[nodiscard]] uint32_t maskWord() const {
    return coordinateWord() + (compares || action == ImageAction::Gather || action == ImageAction::Write ? 2 : 1);
  }
  /// Where an optional operand starts, or 0.
  [[nodiscard]] uint32_t wordOf(ImageOperand which) const;

  [[nodiscard]] Id image() const { return (*this)[imageWord()]; }
  [[nodiscard]] Id coordinate() const { return (*this)[coordinateWord()]; }
  /// An optional operand, or 0.
  [[nodiscard]] Id optional(ImageOperand which) const {
    const uint32_t index = wordOf(which);
    return index != 0 ? (*this)[index] : 0;
  }
  /// The level that a fetch, store, query or explicit sample names, or 0.
  [[nodiscard]] Id level() const { return is(Op::OpImageQuerySizeLod) ? (*this)[4] : optional(ImageOperand::Lod); }
  /// The one offset of all texels, or 0.
  [[nodiscard]] Id texelOffset() const { return optional(ImageOperand::ConstOffset) | optional(ImageOperand::Offset); }
  /// A gather's array of four offsets, or 0.
  [[nodiscard]] Id gatherOffsets() const {
    return optional(ImageOperand::ConstOffsets) | optional(ImageOperand::Offsets);
  }
};

/// The OpTypeImage in an image type or a sampled image type; inert for other types.
Instruction imageTypeIn(const Module& module, Instruction type);

inline spv::Dim dimensionOf(Instruction imageType) {
  return imageType ? static_cast<spv::Dim>(imageType[3]) : spv::Dim::Max;
}

}  // namespace renderscale::ir
