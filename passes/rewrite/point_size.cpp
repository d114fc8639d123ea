// gl_PointSize is native inside each stage and in host pixels between them, so a geometry shader that passes it on
// doesn't scale it twice.
#include <llvm/ADT/STLExtras.h>

#include "passes/plan/built_in_values.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

Value convertPointSize(Rewriter& rewriter, Value given, Towards towards) {
  const Value scale = rewriter.table.targetScale()[0];
  return towards == Towards::Host ? given * scale : given / scale;
}

void scaleInitializer(Rewriter& rewriter, const Site& site) {
  const as::Variable variable(site.instruction);
  for (const EntryPoint entry : rewriter.findings.shader.entries) {
    if (!llvm::is_contained(entry.variables(), variable.result()) || rewriter.module.fault()) continue;
    rewriter.builder.moveTo(rewriter.builder.startOf(rewriter.module.functionNamed(entry.function())));
    const Id scaled =
        convertStored(rewriter, variable.result(), variable.initializer(), BuiltIn::PointSize, convertPointSize);
    rewriter.builder.emit(Op::OpStore, {variable.result(), scaled});
  }
}

}  // namespace

void planPointSize(const Findings& findings, Plan& plan) {
  const Shader& shader = findings.shader;
  // A point size that transform feedback captures is data, and must not change.
  if (!shader.options.primitives.has(Primitive::Points) || isCaptured(shader, BuiltIn::PointSize)) return;
  forEachVariable(shader, BuiltIn::PointSize, [&](as::Variable variable) {
    const Instruction initializer = shader.module.find(variable.initializer());
    if (initializer && !initializer.is(Op::OpConstantNull)) plan.add({variable, scaleInitializer});
  });
  planBuiltIn<convertPointSize>(findings, plan, BuiltIn::PointSize);
}

}  // namespace renderscale::passes
