// Some fetches must read the middle of their native texel, and ignore their phase. This rewrite marks them, and
// texel_fetch does the rest. There are two cases:
//
// - The shader weights the texels by its position between them. If each fetch followed that position too, it would
//   count twice, and a ramp would become a sawtooth.
// - The shader reads a value at `x / 2` and takes a part of it by `x & 1`. Both pixels must then get the same value.
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

/// Samples that are parts of one value must read the same texels that the native pixel read.
void sampleAtCentre(Rewriter& rewriter, const Site& site) {
  const ImageInstruction sample = rewriter.useAt(site).instruction;
  const Value given = rewriter.coordinate(rewriter.useAt(site));
  rewriter.setOperand(sample, sample.coordinateWord(),
                      rewriter.centres.moved(sample, sample.coordinate(), given, {0, 1}));
}

}  // namespace

void planHandFilter(const Findings& findings, Plan& plan) {
  // A scaled kernel's weights are the same for all host texels of a native one, so nothing counts twice there.
  const Flags<Fate> fates = Fate::Unpacked | when(findings.scaling.dispatch == Dispatch::Native, Fate::Weighted);
  forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
    if (!findings.grid.fates[index].hasAny(fates)) return;
    const Facts facts = findings.coordinates.factsOf(findings.coordinates.position[index]);
    if (use.is(ImageAction::Sample) && facts.has(Fact::Continuous) && findings.shader.stages == Stage::Fragment)
      plan.add({.instruction = use.instruction, .apply = sampleAtCentre, .index = index, .isImageUse = true});
    if (plan.featuresOf(index).has(Feature::TexelFetch) &&
        facts.hasAny({Fact::Fraction, Fact::Divided, Fact::Rescaled, Fact::Untraced})) {
      plan.add({.instruction = use.instruction, .index = index, .isImageUse = true});
    }
  });
}

}  // namespace renderscale::passes
