// An unnormalized sampling coordinate counts native texels, so it is multiplied by the texture's scale.
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

void scaleCoordinate(Rewriter& rewriter, const Site& site) {
  const ImageUse& use = rewriter.useAt(site);
  // A gather that has become four gathers already addresses host texels.
  if (rewriter.plan.featuresOf(site.index).has(Feature::Gather) || rewriter.changes.isDropped(use.instruction)) return;
  const Value coordinate = rewriter.coordinate(use);
  const Value native = coordinate.xy();
  rewriter.setCoordinate(use, coordinate, native * rewriter.entryOf(use).xy());
}

}  // namespace

void planUnnormalized(const Findings& findings, Plan& plan) {
  forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
    if (use.samples() && use.isUnnormalized()) plan.addUse(index, scaleCoordinate);
  });
}

}  // namespace renderscale::passes
