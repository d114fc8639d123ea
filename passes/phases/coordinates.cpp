#include "passes/phases/coordinates.hpp"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/phases/rules/rule.hpp"

namespace renderscale::passes {
namespace {

KernelTraits kernelTraits(const Shader& shader, const Grid& grid, const Flow& flow) {
  if (shader.stages != Stage::Compute) return {};
  KernelTraits kernel{.isKernel = true,
                      .groupSize = shader.entries.size() == 1 ? groupSizeOf(shader, shader.entries[0]) : GroupSize(),
                      .needsUniformGroups = grid.picksDescriptorByGroup || grid.branchesAroundBarrier};
  kernel.idsAreIndices = kernel.groupSize.fixed[1] == 1 && llvm::none_of(llvm::seq(0U, flow.size()), [&](NodeId node) {
                           return isStep(flow, node, {Step::GlobalIdY, Step::GroupIdY});
                         });
  return kernel;
}

/// The facts of a leaf or an Operation, from those that `factsOfInput` gives. It has none until all its inputs have
/// some.
template <class FactsOfInput>
Facts applyRule(const Flow& flow, const KernelTraits& kernel, NodeId node, FactsOfInput factsOfInput) {
  const Form form = flow[node].form;
  if (form == Form::Undefined) return {};
  if (form != Form::Operation)
    return (form == Form::Constant ? kUniformRule : kOpaqueRule).facts({flow, kernel, node, {}});

  const Step step = stepOf(flow, node);
  const bool takesAnyInputs = &ruleFor(step) == &kArithmeticRule;
  std::array<uint32_t, kMaxStepInputs> storage;  // not Facts, which would be set to 0 first
  auto* inputs = reinterpret_cast<Facts*>(storage.data());
  size_t count = 0;
  Facts any;
  for (const Edge& edge : flow.inputs(node)) {
    if (edge.from == Flow::kUndefined && takesAnyInputs) continue;
    const Facts input = *std::construct_at(inputs + count++, factsOfInput(edge.from));
    if (input.empty()) return {};
    any |= input;
  }
  // A value that is read comes from memory, whatever its address came from. But an address that came from an image
  // still counts for a buffer, since the copies of a group may disagree on it.
  const Facts sources = step == Step::ImageRead    ? Facts()
                        : step == Step::BufferRead ? any & Fact::FromImage
                        : step == Step::Saturate   ? inputs[0] & kSources
                                                   : any & kSources;
  return ruleFor(step).facts({flow, kernel, node, {inputs, count}}) | sources;
}

/// A function's parameter has the facts of all its calls together. If one helper converts x, y and a uniform, its
/// result seems to be any of the three. This class works out the facts of such a result again for each call.
class Refiner {
public:
  explicit Refiner(Coordinates& coordinates)
      : coordinates_(coordinates), flow_(coordinates.flow), isRefined_(flow_.module().pool(), flow_.size()) {}

  Facts refine(NodeId node) { return factsOf(node, nullptr, 0); }

private:
  struct Context {
    as::Call call;
    Function function;
    const Context* outer;

    [[nodiscard]] bool holds(Offset offset) const { return offset >= function.begin && offset < function.end; }
  };
  static constexpr int kMaxDepth = 64;
  static constexpr int kWorkPerCall = 64;

  /// When it reaches a limit on depth or work, it falls back on the facts of all calls, which are still true.
  Facts factsOf(NodeId node, const Context* context, int depth) {
    Facts& known = coordinates_.facts[node];
    if (Flow::isLeaf(node) || depth > kMaxDepth) return known;
    if (context != nullptr) return --work_ > 0 ? compute(node, context, depth + 1) : known;
    if (!std::exchange(isRefined_[node], true)) known = compute(node, nullptr, depth + 1);
    return known;
  }

  Facts compute(NodeId node, const Context* context, int depth) {
    const Form form = flow_[node].form;
    const auto inContext = [&](NodeId input) { return factsOf(input, context, depth); };
    if (!isJoin(form)) return applyRule(flow_, coordinates_.kernel, node, inContext);

    const Instruction owner = flow_.module().find(flow_[node].value.id);
    if (form == Form::Read && owner.is(Op::OpFunctionCall)) {
      if (context == nullptr) work_ = kWorkPerCall;
      const Context inner{owner, flow_.module().functionNamed(as::Call(owner).function()), context};
      return factsOf(flow_.input(node, 0), &inner, depth);
    }
    const bool isCell = form == Form::Cell && context != nullptr;
    if (isCell && !context->holds(owner.offset())) return coordinates_.facts[node];
    if (context != nullptr && (work_ -= static_cast<int>(flow_.inputs(node).size() / 16)) <= 0)
      return coordinates_.facts[node];
    Facts facts;
    for (const Edge& edge : flow_.inputs(node)) {
      if (!isCell || edge.point == Point() || context->holds(edge.point.offset())) {
        facts |= inContext(edge.from);
      } else if (Flow::isArgumentOf(edge, context->call)) {
        facts |= factsOf(edge.from, context->outer, depth);
      }
    }
    return facts;
  }

  Coordinates& coordinates_;
  const Flow& flow_;
  Vector<bool> isRefined_;
  int work_ = 0;
};

void refineWhereItMatters(Coordinates& coordinates, const Images& images) {
  if (coordinates.flow.module().functions().size() < 2) return;
  std::optional<Refiner> refiner;
  for (const uint32_t index : llvm::seq(0U, images.uses.size())) {
    const Position position = coordinates.position[index];
    const bool mayGain = images.uses[index].is(ImageAction::Write)
                             ? !coordinates.isOwnPosition(index)
                             : images.uses[index].readsTexel() && coordinates.factsOf(position).has(Fact::Untraced);
    if (!mayGain) continue;
    if (!refiner) refiner.emplace(coordinates);
    for (const NodeId lane : position) refiner->refine(lane);
  }
}

}  // namespace

bool Coordinates::isOwnPosition(size_t use) const {
  return std::ranges::all_of(std::array{0U, 1U}, [&](uint32_t axis) {
    const Facts lane = facts[position[use][axis]];
    return isCertainly(lane, Fact::IsPixel) && axisOf(lane) == axis;
  });
}

PositionKey Coordinates::keyOf(size_t use) const {
  const Position origin{flow.origin(position[use][0]), flow.origin(position[use][1])};
  if (isOwnPosition(use)) return {~0U, ~0U};
  // All constants share one node, and a cell with several writes changes its value, so those nodes identify nothing.
  const auto isOneValue = [&](NodeId node) { return !Flow::isLeaf(node) && flow[node].form != Form::Cell; };
  return std::ranges::all_of(origin, isOneValue) ? PositionKey{origin[0], origin[1]}
                                                 : PositionKey{0, static_cast<uint32_t>(use)};
}

Flags<uint32_t> lanesOf(const Module& module, const Spot& spot) {
  const Shape shape = shapeOf(module.typeOf(spot.instruction[spot.word]));
  return spot.lanes & Flags<uint32_t>::fromBits(shape.width == 32 ? (1U << shape.lanes) - 1 : 0);
}

Coordinates traceCoordinates(const Shader& shader, const Images& images, const Grid& grid,
                             llvm::function_ref<bool(uint32_t)> select) {
  Coordinates result(shader);
  Flow& flow = result.flow;
  for (const uint32_t index : llvm::seq(0U, images.uses.size())) {
    const ImageInstruction instruction = images.uses[index].instruction;
    const auto ask = [&](uint32_t axis) { return flow.ask(instruction, {instruction.coordinate(), axis}); };
    result.position.push(select(index) ? Position{ask(0), ask(1)} : Position{Flow::kConstant, Flow::kConstant});
  }
  for (const Spot& spot : grid.spots) {
    if (spot.assumption == Assumption::Distance) continue;
    for (const uint32_t lane : lanesOf(shader.module, spot))
      flow.ask(spot.instruction, {spot.instruction[spot.word], lane});
  }
  flow.complete([&](NodeId node) { describeStep(shader, flow, node); });
  result.kernel = kernelTraits(shader, grid, flow);
  result.facts = flow.forward<Facts>([&](NodeId node, const Vector<Facts>& known) {
    return applyRule(flow, result.kernel, node, [&](NodeId input) { return known[input]; });
  });
  refineWhereItMatters(result, images);
  return result;
}

}  // namespace renderscale::passes
