// The rewrites. Each row of RENDERSCALE_FEATURES needs a function named after it, such as planFragCoord(), in a file of
// this folder. That adds the rewrite's sites to the plan, and each site names the code that changes it.
#pragma once

#include "passes/plan/rewriter.hpp"

namespace renderscale::passes {

#define RENDERSCALE_PLANNER(number, name, ...) void plan##name(const Findings& findings, Plan& plan);
RENDERSCALE_FEATURES(RENDERSCALE_PLANNER)
#undef RENDERSCALE_PLANNER

/// The sites of all the rewrites that the options leave on.
inline Plan planRewrites(const Findings& findings) {
  Plan plan(findings);
#define RENDERSCALE_PLANNER(number, name, ...) \
  plan.begin(Feature::name);                   \
  if (findings.shader.wants(Feature::name)) plan##name(findings, plan);
  RENDERSCALE_FEATURES(RENDERSCALE_PLANNER)
#undef RENDERSCALE_PLANNER
  return plan;
}

/// Nearly every shader gets these rewrites. So if the caller's place for the table has no room for them, they are left
/// out, and the shader is not refused.
inline constexpr Flags<Feature> kDispensable{Feature::TexelCopy, Feature::ScreenEdge};

/// Visits the image uses that must allow for their texture's scale.
template <class Visit>
void forEachScaledUse(const Findings& findings, Visit visit) {
  for (uint32_t index = 0; index < findings.images.uses.size(); ++index) {
    if (findings.isScaled(findings.images.uses[index])) visit(index, findings.images.uses[index]);
  }
}

/// Visits the spots with one of these assumptions, if the target may be scaled.
template <class Visit>
void forEachSpot(const Findings& findings, Flags<Assumption> assumptions, Visit visit) {
  for (uint32_t index = 0; index < findings.grid.spots.size() && findings.mayRunScaled(); ++index) {
    if (assumptions.has(findings.grid.spots[index].assumption)) visit(index, findings.grid.spots[index]);
  }
}

}  // namespace renderscale::passes
