// A fetch or image load reads the host texel at its coordinate's phase. At scale 4, native texel 10 at phase 0.6 is
// host texel 42.
#include <llvm/ADT/Sequence.h>

#include "passes/emit/texels.hpp"
#include "passes/plan/copies.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

bool hasStageWithoutPixels(const Findings& findings) {
  const Flags<Stage> stages = findings.shader.stages;
  return stages.hasAny({Stage::Mesh, Stage::Other}) ||
         (stages.has(Stage::Compute) && findings.scaling.dispatch == Dispatch::Native);
}

/// The result is empty if the read should go to the middle of the texel.
Value phaseOf(Rewriter& rewriter, uint32_t use) {
  const Findings& findings = rewriter.findings;
  const Position position = findings.coordinates.position[use];
  if (!findings.hasPixels() || rewriter.plan.featuresOf(use).has(Feature::HandFilter) ||
      (findings.coordinates.factsOf(position) & kKinds) == Fact::Uniform) {
    return {};
  }
  const Value phase = rewriter.phases.phase(position);
  return hasStageWithoutPixels(findings) ? select(rewriter.pixel.load(Pixel::Part::HasPixels), phase, 0.5) : phase;
}

bool isPlainCopy(const Findings& findings, uint32_t use) {
  const bool isPixel = findings.shader.stages == Stage::Fragment || findings.scaling.dispatch == Dispatch::Scaled;
  return isPixel && findings.coordinates.isOwnPosition(use) && findings.images.uses[use].instruction.texelOffset() == 0;
}

/// If the texture has the target's scale, a plain copy must read this very pixel. That must hold even where the pixel's
/// centre is so near a native edge that two ways of rounding disagree on its owner. A branch handles that case, and
/// also skips the arithmetic, which would make the copy take half as long again.
Value ownTexel(Rewriter& rewriter, Value pixel, Value scale) {
  const auto body = [&](llvm::ArrayRef<Value> in) {
    const Value isAlike = all(equal(in[1], rewriter.pixel.gridScale()));
    const Value own = rewriter.pixel.load(Pixel::Part::HostPosition);
    return rewriter.builder.choose(rewriter.pixel.perPixel(isAlike), own, [&] {
      const Value phase = rewriter.pixel.phase();
      return toInt(hostTexel(toFloat(in[0]), phase, in[1]));
    });
  };
  return rewriter.builder.call("rs_ownTexel", kIVec2, {{"pixel", pixel}, {"scale", scale}}, body);
}

/// Leaves out the ConstOffset or Offset operand.
void dropOffset(Rewriter& rewriter, ImageInstruction fetch) {
  const ImageOperand which = fetch.wordOf(ImageOperand::Offset) != 0 ? ImageOperand::Offset : ImageOperand::ConstOffset;
  Vector<Word> words(rewriter.module.pool());
  for (const uint32_t index : llvm::seq(1U, fetch.size())) {
    const Word mask = index == fetch.maskWord() ? ~word(which) : ~Word{0};
    if (index != fetch.wordOf(which)) words.push(fetch[index] & mask);
  }
  rewriter.changes.become(fetch, fetch.op(), words);
}

template <bool UpdatesInPlace>
void address(Rewriter& rewriter, const Site& site) {
  const ImageUse& use = rewriter.useAt(site);
  const Value coordinate = rewriter.coordinate(use);
  Value xy = coordinate.xy();
  if (const Id offset = use.instruction.texelOffset()) {
    xy = xy + rewriter.builder.import(offset).xy();
    dropOffset(rewriter, use.instruction);
  }
  const Value scale = rewriter.scaleOf(use);
  if (isPlainCopy(rewriter.findings, site.index))
    return rewriter.setCoordinate(use, coordinate, ownTexel(rewriter, xy, scale));
  const Value texel = toFloat(xy);
  Value host;
  if (UpdatesInPlace) {
    // A copy that has no host texel here stores nothing, so it may read any.
    const Value own =
        texelsOfCopy(rewriter, texel, rewriter.findings.coordinates.position[site.index], scale, false).xy();
    const Value last = firstOwnedTexel(texel + 1, scale) - 1;
    const Value inside = min(own, last);
    host = max(inside, firstOwnedTexel(texel, scale));
  } else {
    const Value phase = phaseOf(rewriter, site.index);
    host = phase ? hostTexel(texel, phase, scale) : middleHostTexel(texel, scale);
  }
  rewriter.setCoordinate(use, coordinate, toInt(host));
}

}  // namespace

void planTexelFetch(const Findings& findings, Plan& plan) {
  // If a replicated kernel reads where it stores, each copy must read the very host texel that it writes. Any other
  // might be overwritten by another copy at the same time.
  Set<PositionKey> stored(findings.shader.module.pool());
  Set<Binding> written(findings.shader.module.pool());
  if (findings.scaling.dispatch == Dispatch::Replicated) {
    forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
      if (use.is(ImageAction::Write)) stored.add(findings.coordinates.keyOf(index));
    });
    for (const Descriptor& descriptor : findings.images.descriptors) {
      if (descriptor.usage.has(Usage::Write)) written.add(descriptor.binding);
    }
  }
  forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
    if (!use.readsTexel()) return;
    const bool updatesInPlace =
        use.is(ImageAction::Read) && !stored.empty() && stored.has(findings.coordinates.keyOf(index)) &&
        (!use.origins.isOne() || written.has(findings.images.descriptors[use.origins.descriptor].binding));
    plan.addUse(index, updatesInPlace ? address<true> : address<false>);
  });
}

}  // namespace renderscale::passes
