#include "passes/plan/sampling.hpp"

#include <llvm/ADT/Sequence.h>

#include "passes/emit/texels.hpp"

namespace renderscale::passes {
namespace {

/// The level that the sampler reads for a coordinate's derivatives, within its own clamps and the image's levels.
Value queryLevel(Rewriter& rewriter, const ImageUse& use, Value at) {
  rewriter.builder.require(spv::Capability::ImageQuery);
  return rewriter.builder.compute(Op::OpImageQueryLod, kVec2, {use.instruction.image(), at.id});
}

Value levelOfGradients(Rewriter& rewriter, const ImageUse& use) {
  const Value size = hostSize(rewriter.entryOf(use), {});
  const Value across = length(rewriter.builder.import(use.instruction.gradient(0)).xy() * size);
  const Value down = length(rewriter.builder.import(use.instruction.gradient(1)).xy() * size);
  return log2(max(max(across, down), 1));
}

Value withinClamps(Rewriter& rewriter, const ImageUse& use, Value level) {
  Builder& builder = rewriter.builder;
  if (rewriter.findings.shader.stages != Stage::Fragment) {
    return min(level, toFloat(builder.compute(Op::OpImageQueryLevels, kInt, rewriter.imageOf(use)) - 1));
  }
  // Find the sampler's limits by asking it. A constant coordinate gets its lowest level, and one that crosses the whole
  // image in each pixel gets its highest.
  const Value lowest = queryLevel(rewriter, use, builder.constant(kVec2, 0))[0];
  const Value highest = queryLevel(rewriter, use, rewriter.pixel.load(Pixel::Part::FragCoord))[0];
  return min(max(level, lowest), highest);
}

}  // namespace

Value sampledLevel(Rewriter& rewriter, const ImageUse& use) {
  const ImageInstruction sample = use.instruction;
  Builder& builder = rewriter.builder;
  const Id lod = sample.level();
  const Id bias = sample.optional(ImageOperand::Bias);
  const Id least = sample.optional(ImageOperand::MinLod);
  const bool isImplicit = lod == 0 && sample.gradient(0) == 0;
  const bool mayQuery = rewriter.findings.shader.options.levelQueries;
  const bool isBase =
      lod != 0 ? numericConstant(rewriter.module, lod, 0) == 0 : use.is(ImageAction::Gather) && bias == 0;
  if (isBase || use.isUnnormalized() || (isImplicit && !mayQuery)) return {};

  Value level;
  if (isImplicit) {
    const Value coordinate = rewriter.coordinate(use);
    const Value xy = coordinate.xy();
    const Value levels = queryLevel(rewriter, use, sample.projects() ? xy / coordinate[2] : xy);
    if (bias == 0 && least == 0) return toInt(levels[0] + 0.5);
    level = levels[1];
    if (bias != 0) level = level + builder.import(bias);
  } else {
    level = lod != 0 ? builder.import(lod) : levelOfGradients(rewriter, use);
  }
  if (least != 0) level = max(level, builder.import(least));
  return toInt((mayQuery ? withinClamps(rewriter, use, level) : max(level, 0)) + 0.5);
}

Value offsetOf(Rewriter& rewriter, const ImageUse& use, uint32_t component) {
  Builder& builder = rewriter.builder;
  if (const Id offsets = use.instruction.gatherOffsets()) {
    const as::Named type = partType(rewriter.module, rewriter.module.typeOf(offsets), 0);
    return toFloat(builder.import(builder.compute(Op::OpCompositeExtract, type.id(), {offsets, component}), type).xy());
  }
  const Id offset = use.instruction.texelOffset();
  return offset != 0 ? toFloat(builder.import(offset).xy()) : Value();
}

void gatherEachComponent(Rewriter& rewriter, const ImageUse& use, llvm::function_ref<Value(uint32_t)> placeOf) {
  const Module& module = rewriter.module;
  const ImageInstruction gather = use.instruction;
  Builder& builder = rewriter.builder;
  const Value coordinate = rewriter.coordinate(use);
  const Instruction type = module.typeOf(gather);
  const as::Named laneType = partType(module, gather.isSparse() ? partType(module, type, 1) : type, 0);
  const Words rest = gather.from(gather.coordinateWord() + 1);
  rewriter.changes.drop(gather);
  Id result = 0;
  for (const uint32_t component : llvm::seq(0U, 4U)) {
    const Value at = withXy(coordinate, placeOf(component));
    const Id gathered = builder.newId();
    builder.emit(gather.op(), {gather.type(), gathered, gather.image(), at.id}, rest);
    if (component == 0) {
      result = gathered;
      continue;
    }
    // A sparse gather returns its residency code first.
    const std::array<Word, 2> path{1, component};
    const Words indices = Words(path).take_back(gather.isSparse() ? 2 : 1);
    const Id lane = builder.newId();
    const Id next = component == 3 ? gather.result() : builder.newId();
    builder.emit(Op::OpCompositeExtract, {laneType.id(), lane, gathered}, indices);
    builder.emit(Op::OpCompositeInsert, {gather.type(), next, lane, std::exchange(result, next)}, indices);
  }
}

}  // namespace renderscale::passes
