// A sampling offset must keep its native distance. It stays in the instruction, where it now counts host texels, and
// the coordinate makes up the difference. At scale 3, an offset of 1 should be 3 host texels, so the coordinate moves
// by 2. At scale 1 it moves by 0, so no bit changes.
#include "passes/emit/texels.hpp"
#include "passes/plan/sampling.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

/// How much wider a native texel is than a host texel, in the units of the native coordinate.
Value missingWidth(Rewriter& rewriter, const ImageUse& use) {
  const Value entry = rewriter.entryOf(use);
  if (use.isUnnormalized()) return 1 - 1 / entry.xy();
  const Value level = sampledLevel(rewriter, use);
  const Value scale = level ? levelScale(entry, level) : entry.xy();
  const Value share = 1 - 1 / scale;
  return share / nativeSize(entry, level);
}

void widenOffset(Rewriter& rewriter, const Site& site) {
  const ImageUse& use = rewriter.useAt(site);
  const Flags<Feature> features = rewriter.plan.featuresOf(site.index);
  if (features.has(Feature::Gather)) return;  // that rewrite applies the offsets itself
  const Value coordinate = rewriter.coordinate(use);
  const Value xy = coordinate.xy();
  const Value missing = missingWidth(rewriter, use);
  const auto placeOf = [&](uint32_t component) {
    const Value more = offsetOf(rewriter, use, component) * missing;
    // The divisor of a projective coordinate follows x and y.
    return xy + (use.instruction.projects() ? more * coordinate[2] : more);
  };
  if (use.instruction.gatherOffsets() == 0) return rewriter.setCoordinate(use, coordinate, placeOf(0));
  gatherEachComponent(rewriter, use, [&](uint32_t component) {
    const Value native = placeOf(component);
    return features.has(Feature::Unnormalized) ? native * rewriter.entryOf(use).xy() : native;
  });
}

}  // namespace

void planSampleOffset(const Findings& findings, Plan& plan) {
  forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
    if (use.samples() && use.usage.has(Usage::Offset)) plan.addUse(index, widenOffset);
  });
}

}  // namespace renderscale::passes
