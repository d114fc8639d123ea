// A fetch or image load addresses the host texel at its coordinate's phase.
#include "passes/emit/texels.hpp"
#include "passes/rewrite/rewriter.hpp"

namespace renderscale::passes {
namespace {

/// The identities of the coordinates at which a replicated kernel stores.
Map storedPositions(const Rewriter& rewriter) {
  const Plan& plan = rewriter.plan;
  Map positions(rewriter.shader.module.pool());
  if (plan.resolution.dispatch != Dispatch::Replicated) return positions;
  rewriter.forEachUse(Feature::ImageStore, [&](uint32_t index) { positions[plan.coordinates.identityOf(index)] = 1; });
  return positions;
}

bool hasStageWithoutPixels(const Rewriter& rewriter) {
  const Flags<Stage> stages = rewriter.shader.stages;
  return stages.hasAny({Stage::Mesh, Stage::Other}) ||
         (stages.has(Stage::Compute) && rewriter.plan.resolution.dispatch == Dispatch::Native);
}

Value phaseOf(Rewriter& rewriter, Position position) {
  if (!rewriter.plan.hasPixels) return rewriter.builder.constant(kVec2, 0.5);
  const Value phase = rewriter.phases.phase(position);
  return hasStageWithoutPixels(rewriter) ? select(rewriter.pixel.load(Pixel::Part::HasPixels), phase, 0.5) : phase;
}

/// A copy that reads where it stores must read the very host texel that it writes: in the same image, no other is
/// safe from the other copies, and in another, no other is exact at fractional scales.
Value phaseOfCopy(Rewriter& rewriter, Value texel, Position position, Value writtenScale) {
  const Value grid = writtenScale ? writtenScale : rewriter.table.target().xy();
  const Value host = toFloat(texelsOfCopy(rewriter, texel, position, grid).xy());
  return phaseIn(toFloat(texel), host, grid);
}

}  // namespace

void rewriteFetches(Rewriter& rewriter) {
  const Plan& plan = rewriter.plan;
  const Map stored = storedPositions(rewriter);
  rewriter.forEachUse(Feature::TexelFetch, [&](uint32_t index) {
    const ImageUse& use = plan.textures.uses[index];
    const Position position = plan.hasPixels ? plan.coordinates.position[index] : Position();
    rewriter.builder.replace(use.instruction);
    const Value coordinate = rewriter.texelOf(use);
    const Value texel = coordinate.xy();
    const Value scale = rewriter.scaleOf(use);

    const bool mayBeWritten =
        !use.origins.isOne() || plan.textures.descriptors[use.origins.texture].usage.has(Usage::Write);
    const bool followsStore = !stored.empty() && use.instruction.texelOffset() == 0 &&
                              stored.find(plan.coordinates.identityOf(index)) &&
                              (mayBeWritten || !plan.coordinates.isOwnPosition(index));
    const Value phase = followsStore ? phaseOfCopy(rewriter, texel, position, mayBeWritten ? scale : Value())
                                     : phaseOf(rewriter, position);

    ImageWords words(rewriter.shader.module, use.instruction);
    words[use.instruction.coordinateWord()] = withXy(coordinate, hostTexel(texel, phase, scale)).id;
    words.dropTexelOffset();
    words.emit(rewriter.builder);
  });
}

}  // namespace renderscale::passes
