// Games of the Direct3D 9 era move their quads by half a pixel. One from -0.49 to 63.51 covers all 64 native columns,
// but at scale 4 it ends at 254.04 and leaves two bare. So a flat vertex, one with w = 1, that is within half a native
// pixel of the viewport's edge moves onto that edge.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

// A vertex exactly half a pixel away counts, however its position was rounded.
constexpr double kSlack = 1.01;

Value toEdge(Rewriter& rewriter, Value position) {
  return rewriter.builder.call("rs_toEdge", kVec4, {{"position", position}}, [&](llvm::ArrayRef<Value> in) {
    const Value entry = rewriter.table.target();
    const Value given = entry.zw();
    const Value size = named("size", round(given));
    // In clip space. It is 0 where there is nothing to do: at scale 1, and with no size, as for lines and points.
    const Value isIdle = all(equal(entry.xy(), 1));
    const Value inverse = 1 / size;
    const Value halfPixel = named("halfPixel", select(isIdle, 0, select(equal(size, 0), 0, inverse)));
    // The size's fraction is what rounding took from the viewport's origin.
    const Value w = in[0][3];
    const Value lost = (given - size) * halfPixel;
    const Value back = lost * (w * 2);
    const Value xy = named("xy", in[0].xy() + back);
    const Value edge = round(xy);
    const Value distance = abs(abs(xy) - 1);
    const Value isNear = less(distance, halfPixel * kSlack);
    const Value snapped = select(isNear, edge, xy);
    return withXy(in[0], select(equal(w, 1), snapped, xy));
  });
}

/// A pointer to gl_Position in an output, which is it or is the block that holds it.
Id positionIn(Rewriter& rewriter, as::Variable output) {
  const as::StructType block = pointeeOf(rewriter.module, output);
  Builder& builder = rewriter.builder;
  for (const uint32_t member : llvm::seq(0U, builtInMembers(block))) {
    if (rewriter.findings.shader.decorations.builtIn(block.id(), member) != BuiltIn::Position) continue;
    const Id type = builder.pointerTo(builder.type(kVec4), spv::StorageClass::Output);
    return builder.compute(Op::OpAccessChain, type, {output.result(), builder.constant(kInt, member).id});
  }
  return output.result();
}

/// Shaders write the position in parts and read it back, so it is moved only when they are done.
void moveAtReturn(Rewriter& rewriter, const Site& site) {
  const Variable position{positionIn(rewriter, rewriter.module.find(site.index)), kVec4};
  rewriter.builder.store(position, toEdge(rewriter, rewriter.builder.load(position)));
}

/// The table is to be part of a buffer that this shader doesn't declare, so nothing says what kind of buffer that is.
bool lacksBuffer(const Shader& shader) {
  const auto* place = std::get_if<TableInBuffer>(&shader.options.table);
  return place != nullptr && llvm::none_of(shader.module.globalVariables(), [&](Offset offset) {
           const Id id = shader.module.at(offset).result();
           return shader.decorations.has(id, spv::Decoration::Binding) && shader.bindingOf(id) == place->binding;
         });
}

}  // namespace

void planScreenEdge(const Findings& findings, Plan& plan) {
  const Shader& shader = findings.shader;
  const Module& module = shader.module;
  if (!shader.stages.has(Stage::Other) || !shader.options.primitives.has(Primitive::Triangles) ||
      isCaptured(shader, BuiltIn::Position) || lacksBuffer(shader)) {
    return;
  }
  Set<Id> positions(module.pool());
  forEachVariable(shader, BuiltIn::Position, [&](as::Variable variable) {
    if (variable.storage() == spv::StorageClass::Output) positions.add(variable.result());
  });
  Set<Id> done(module.pool());
  for (const EntryPoint entry : shader.entries) {
    if (entry.model() != spv::ExecutionModel::Vertex || !done.add(entry.function())) continue;
    const Words variables = entry.variables();
    const Word* output = llvm::find_if(variables, [&](Id id) { return positions.has(id); });
    if (output == variables.end()) continue;
    const Function function = module.functionNamed(entry.function());
    for (const Instruction instruction : module.between(function.begin, function.end)) {
      if (instruction.is(Op::OpReturn)) plan.add({instruction, moveAtReturn, *output});
    }
  }
}

}  // namespace renderscale::passes
