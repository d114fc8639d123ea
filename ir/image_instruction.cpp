#include "ir/image_instruction.hpp"

namespace renderscale::ir {
namespace {

constexpr std::optional<ImageOpcode> imageOpcode(Op op) {
  // In both runs of sampling opcodes, the low three bits of the position mean explicit level, comparison and
  // projection.
  const auto sampling = [op](Op first, bool sparse) {
    const Word variant = word(op) - word(first);
    return ImageOpcode{ImageAction::Sample, (variant & 2) != 0, (variant & 4) != 0, sparse};
  };
  if (within(op, Op::OpImageSampleImplicitLod, Op::OpImageSampleProjDrefExplicitLod)) {
    return sampling(Op::OpImageSampleImplicitLod, false);
  }
  if (within(op, Op::OpImageSparseSampleImplicitLod, Op::OpImageSparseSampleProjDrefExplicitLod)) {
    return sampling(Op::OpImageSparseSampleImplicitLod, true);
  }
  switch (op) {
    case Op::OpImageGather: return ImageOpcode{ImageAction::Gather};
    case Op::OpImageDrefGather: return ImageOpcode{.action = ImageAction::Gather, .compares = true};
    case Op::OpImageSparseGather: return ImageOpcode{.action = ImageAction::Gather, .sparse = true};
    case Op::OpImageSparseDrefGather:
      return ImageOpcode{.action = ImageAction::Gather, .compares = true, .sparse = true};
    case Op::OpImageFetch: return ImageOpcode{ImageAction::Fetch};
    case Op::OpImageSparseFetch: return ImageOpcode{.action = ImageAction::Fetch, .sparse = true};
    case Op::OpImageRead: return ImageOpcode{ImageAction::Read};
    case Op::OpImageSparseRead: return ImageOpcode{.action = ImageAction::Read, .sparse = true};
    case Op::OpImageWrite: return ImageOpcode{ImageAction::Write};
    case Op::OpImageQuerySize:
    case Op::OpImageQuerySizeLod: return ImageOpcode{ImageAction::QuerySize};
    case Op::OpImageTexelPointer: return ImageOpcode{ImageAction::TexelPointer};
    default: return std::nullopt;
  }
}

}  // namespace

bool isImageOpcode(Op op) { return imageOpcode(op).has_value(); }

constinit const std::array<ImageOpcode, ImageInstruction::kOpcodeCount> ImageInstruction::kOpcodes = [] {
  std::array<ImageOpcode, kOpcodeCount> rows{};
  for (Word op = 0; op < kOpcodeCount; ++op) rows[op] = imageOpcode(static_cast<Op>(op)).value_or(ImageOpcode{});
  return rows;
}();

uint32_t ImageInstruction::wordOfPresent(ImageOperand which) const {
  const Word mask = (*this)[maskWord()];
  // Operands follow in the order of their bits. Grad takes two words, and the bits above MakeTexelVisible none.
  constexpr Word kWithOperand = word(ImageOperand::MakeTexelVisible) * 2 - 1;
  const Word earlier = mask & (word(which) - 1) & kWithOperand;
  return maskWord() + 1 + static_cast<uint32_t>(std::popcount(earlier)) + ((earlier & word(ImageOperand::Grad)) != 0);
}

as::ImageType imageTypeIn(const Module& module, Instruction type) {
  if (type.is(Op::OpTypeSampledImage)) type = as::SampledImageType(type).imageType();
  return type.is(Op::OpTypeImage) ? type : module.at(0);
}

}  // namespace renderscale::ir
