// gl_FragCoord.xy is the position in native pixels. At scale 2, the host pixels at 8.5 and 9.5 see 4.25 and 4.75.
#include "passes/plan/built_in_values.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

Value nativeFragCoord(Rewriter& rewriter, Value /*given*/, Towards /*towards*/) {
  return rewriter.pixel.load(Pixel::Part::FragCoord);
}

}  // namespace

void planFragCoord(const Findings& findings, Plan& plan) {
  if (findings.shader.stages.has(Stage::Fragment)) planBuiltIn<nativeFragCoord>(findings, plan, BuiltIn::FragCoord);
}

}  // namespace renderscale::passes
