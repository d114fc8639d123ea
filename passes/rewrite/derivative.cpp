// A derivative must span one native pixel if it finds a texel, goes into depth, or is the slope of a normal. For
// example, a shader may take uv / dFdx(uv) for the pixel's position. Other derivatives stay per host pixel, which is
// what sharpens smoothed edges and mip selection.
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

void widenDerivative(Rewriter& rewriter, const Site& site) {
  const as::Operation instruction(site.instruction);
  const Instruction type = rewriter.module.typeOf(instruction);
  Builder& builder = rewriter.builder;
  // The opcodes come in threes: along x, along y, and fwidth.
  const Word kind = (word(instruction.op()) - word(Op::OpDPdx)) % 3;
  rewriter.changes.convertResult(instruction, [&](Id result) {
    const Value scale = rewriter.table.targetScale();
    const Value factor = scale[kind == 1];
    const Value native = builder.import(result, type) * factor;
    if (kind != 2) return builder.exportAs(type, native);
    const Value down = abs(derivative(builder.import(instruction.argument(0)), 1));
    return builder.exportAs(type, native + down * (scale[1] - factor));
  });
}

}  // namespace

void planDerivative(const Findings& findings, Plan& plan) {
  forEachSpot(findings, Assumption::Distance, [&](uint32_t /*index*/, const Spot& spot) {
    plan.add({spot.instruction, widenDerivative});
  });
}

}  // namespace renderscale::passes
