// The offset of interpolateAtOffset must count native pixels. The device allows at most half a host pixel, so the rest
// of the way is extrapolated from the input's derivatives. At scale 4, an offset of 0.25 is one host pixel: the
// instruction goes 0.25 of that, and the extrapolation 0.75.
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

void extend(Rewriter& rewriter, const Site& site) {
  const as::ExtInst call(site.instruction);
  const Instruction type = rewriter.module.typeOf(call);
  Builder& builder = rewriter.builder;
  rewriter.changes.convertResult(call, [&](Id result) {
    const Value offset = builder.import(call.argument(1));
    const Value rest = offset * (rewriter.table.targetScale() - 1);
    // Take the derivatives of the plain input, since the offset may differ within a quad.
    const Value plain = builder.import(builder.compute(Op::OpLoad, call.type(), call.argument(0)), type);
    Value value = builder.import(result, type);
    for (const uint32_t axis : {0U, 1U}) {
      const Value slope = derivative(plain, axis);
      value = value + slope * rest[axis];
    }
    return builder.exportAs(type, value);
  });
}

}  // namespace

void planInterpolationOffset(const Findings& findings, Plan& plan) {
  const Module& module = findings.shader.module;
  if (!findings.mayRunScaled() || !module.declares(spv::Capability::InterpolationFunction)) return;
  for (const Offset offset : module.effects()) {
    if (module.glslOpcode(module.at(offset)) == GLSLstd450InterpolateAtOffset) plan.add({module.at(offset), extend});
  }
}

}  // namespace renderscale::passes
