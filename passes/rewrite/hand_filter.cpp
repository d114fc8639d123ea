// A shader that weights fetched texels by its place between them has used that place already. If each fetch followed it
// too, a ramp would become a sawtooth. One that takes a part of a value by `x & 1` and the value from `x / 2` needs
// both pixels to get the same one. So such fetches read the middle of their native texel, which texel_fetch sees to.
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

/// Samples that are parts of one value must be of the texels that the native pixel got.
void sampleAtCentre(Rewriter& rewriter, const Site& site) {
  const ImageInstruction sample = rewriter.useAt(site).instruction;
  const Value given = rewriter.coordinate(rewriter.useAt(site));
  rewriter.setOperand(sample, sample.coordinateWord(),
                      rewriter.centres.moved(sample, sample.coordinate(), given, {0, 1}));
}

}  // namespace

void planHandFilter(const Findings& findings, Plan& plan) {
  // A kernel's weights are the same in all host texels of a native one.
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
