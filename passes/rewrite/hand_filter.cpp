// A shader that weights fetched texels by its place between them has used that place already. If each fetch followed it
// too, a ramp would become a sawtooth. One that takes a part of a value by `x & 1` and the value from `x / 2` needs
// both pixels to get the same one. So such fetches read the middle of their native texel, which texel_fetch sees to.
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {

void planHandFilter(const Findings& findings, Plan& plan) {
  // A kernel's weights are the same in all host texels of a native one.
  const Flags<Fate> fates = Fate::Unpacked | when(findings.scaling.dispatch == Dispatch::Native, Fate::Weighted);
  forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
    if (!plan.featuresOf(index).has(Feature::TexelFetch) || !findings.grid.fates[index].hasAny(fates)) return;
    const Facts facts = findings.coordinates.factsOf(findings.coordinates.position[index]);
    if (facts.hasAny({Fact::Fraction, Fact::Divided, Fact::Rescaled, Fact::Untraced}))
      plan.add({.instruction = use.instruction, .index = index, .isImageUse = true});
  });
}

}  // namespace renderscale::passes
