// Games of the Direct3D 9 era move their quads by half a pixel. A quad from -0.49 to 63.51 covers all 64 native
// columns, but at scale 4 it ends at 254.04 and leaves two of the 256 bare. So this rewrite moves such vertices to the
// edges of the native pixels that the quad covers. It moves only flat vertices, those with w = 1, and vertices at the
// viewport's corners. Moving others would make a 3D scene tremble.
#include <algorithm>

#include <llvm/ADT/Sequence.h>

#include <renderscale/scale.hpp>

#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

// A little more than a half, so that a vertex exactly half a pixel away counts however its position was rounded.
constexpr double kHalfWithSlack = 0.505;
// An edge that runs through a pixel's centre counts as lying before it, even if only the rasterizer's rounding puts it
// there.
constexpr double kPastTheCentre = 0.5 + 1.0 / 256;
// A vertex that is at least this far from the grid, and equally far on both axes, is taken to be there by design. One
// in 5,000 other vertices meets the test by chance.
constexpr double kNearlyHalf = 0.485;
constexpr double kAlike = 0.002;

/// If a vertex lies at a pixel's centre, returns its way to the native grid in pixels. Otherwise returns 0.
Value wayFromCentre(Value place, Value size) {
  const Value half = size * 0.5;
  const Value pixels = named("pixels", place * half + half);
  const Value way = named("toGrid", ceil(pixels - kPastTheCentre) - pixels);
  const Value distance = named("distance", abs(way));
  const Value across = distance[0];
  const Value isAlike = less(abs(across - distance[1]), kAlike);
  return select(less(kNearlyHalf, across) & isAlike, way, 0);
}

Value snapped(Rewriter& rewriter, Value position) {
  return rewriter.builder.call("rs_snap", kVec4, {{"position", position}}, [&](llvm::ArrayRef<Value> in) {
    const Value entry = rewriter.table.target();
    const Value given = entry.zw();
    const Value size = named("size", round(given));
    // The size of a pixel in clip space. It is made 0 where nothing should move: at scale 1, and if the entry has no
    // size, as for lines and points.
    const Value isIdle = all(equal(entry.xy(), 1));
    const Value inverse = 2 / size;
    const Value pixel = named("pixel", select(isIdle, 0, select(equal(size, 0), 0, inverse)));
    // The fraction in the entry's size says how far the viewport was moved when it was rounded. Take that back.
    const Value w = in[0][3];
    const Value back = (given - size) * pixel * w;
    const Value xy = named("xy", in[0].xy() + back);
    const Value place = named("place", xy / w);

    const Value edge = round(place);
    const Value toEdge = named("toEdge", (edge - place) * size * 0.5);
    const Value reach = select(equal(abs(edge), 1), kHalfWithSlack, 0);
    const Value isAtEdge = named("isAtEdge", less(abs(toEdge), reach));
    const Value way = select(isAtEdge, toEdge, wayFromCentre(place, size));
    const Value moved = xy + clamp(way, -Axis::kLongestMove, Axis::kLongestMove) * pixel * w;
    const Value isAtCorner = all(isAtEdge);
    return withXy(in[0], select(equal(w, 1) | isAtCorner, moved, xy));
  });
}

/// A pointer to gl_Position, given the output variable that either is gl_Position or is the block that holds it.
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

/// Shaders may write the position in parts and read it back, so it is moved only when they return.
void moveAtReturn(Rewriter& rewriter, const Site& site) {
  const Variable position{positionIn(rewriter, rewriter.module.find(site.index)), kVec4};
  rewriter.builder.store(position, snapped(rewriter, rewriter.builder.load(position)));
}

/// Whether the table is to go in a buffer that this shader doesn't declare. Nothing then says what kind of buffer it
/// is.
bool lacksBuffer(const Shader& shader) {
  const auto* place = std::get_if<TableInBuffer>(&shader.options.table);
  return place != nullptr && std::ranges::none_of(shader.module.globalVariables(), [&](Offset offset) {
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
    const Word* output = std::ranges::find_if(variables, [&](Id id) { return positions.has(id); });
    if (output == variables.end()) continue;
    const Function function = module.functionNamed(entry.function());
    for (const Instruction instruction : module.between(function.begin, function.end)) {
      if (instruction.is(Op::OpReturn)) plan.add({instruction, moveAtReturn, *output});
    }
  }
}

}  // namespace renderscale::passes
