// gl_SamplePosition becomes the position within the native pixel, so that gl_FragCoord minus it is still that pixel's
// corner. At scale 2, a sample at 0.375 of host pixel 9 lies at native 4.6875, so its position is 0.6875.
#include "passes/plan/built_in_values.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

Value nativeSamplePosition(Rewriter& rewriter, Value /*given*/, Towards /*towards*/) { return rewriter.pixel.phase(); }

}  // namespace

void planSamplePosition(const Findings& findings, Plan& plan) {
  if (findings.shader.stages.has(Stage::Fragment))
    planBuiltIn<nativeSamplePosition>(findings, plan, BuiltIn::SamplePosition);
}

}  // namespace renderscale::passes
