#include "ir/flow.hpp"

#include <llvm/ADT/Sequence.h>

namespace renderscale::ir {
namespace {

// After this many moves, a lane gets a node anyway, so that a long chain is walked only once.
constexpr int kMaxMoves = 16;
constexpr uint32_t kMaxChoices = 256;

constexpr uint32_t kBlockLanes = 4;

}  // namespace

// Copies of large arrays can ask for far more nodes than the module has words. The budget keeps time and memory linear
// in the module's size, and whatever lies beyond it becomes Unknown.
Flow::Flow(const Module& module, Lanes& lanes, Writes& writes)
    : module_(module),
      lanes_(lanes),
      writes_(writes),
      nodes_(module.pool()),
      edges_(module.pool()),
      pending_(module.pool()),
      sources_(module.pool()),
      parameters_(module.pool()),
      arguments_(module.pool()),
      needed_(module.pool()),
      lastParameterOf_(module.pool()),
      blockOfId_(module.pool()),
      blocks_(module.pool()),
      otherLanes_(module.pool()),
      budget_(32768 + 4 * static_cast<int64_t>(module.words().size())) {
  static constexpr std::array<Node, 3> kLeaves{
      {{.form = Form::Undefined}, {.form = Form::Constant}, {.form = Form::Unknown}}};
  nodes_.append(kLeaves);
}

bool Flow::spend(uint32_t work) { return (budget_ -= work) > 0; }

std::optional<Flow::Source> Flow::movedFrom(Instruction instruction, uint32_t lane) const {
  // The lanes that the literal indices select in a composite.
  const auto part = [&](Id composite, Words indices) {
    Instruction type = module_.typeOf(composite);
    LaneRange range;
    if (lanes_.count(type) == 0) return range;
    for (const Word index : indices) {
      range.first += lanes_.first(type, index);
      type = partType(module_, type, index);
    }
    range.count = lanes_.count(type);
    return range;
  };
  const as::Operation operation(instruction);
  if (instruction.is(kOpConstructReplicate)) {
    return Source{{operation.argument(0), lane % std::max(1U, lanes_.count(module_.typeOf(operation.argument(0))))}};
  }
  switch (instruction.op()) {
    case Op::OpUndef: return Source{.lane = {}, .leaf = kUndefined};
    case Op::OpCopyObject:
    case Op::OpCopyLogical: return Source{{operation.argument(0), lane}};
    case Op::OpCompositeExtract: {
      const as::Extract extract(instruction);
      const LaneRange range = part(extract.composite(), extract.indices());
      if (range.count != 0) return Source{{extract.composite(), range.first + lane}};
      return Source{.lane = {},
                    .leaf = module_.isGlobal(module_.definition(extract.composite())) ? kConstant : kUnknown};
    }
    case Op::OpCompositeInsert: {
      const as::Insert insert(instruction);
      const LaneRange range = part(insert.composite(), insert.indices());
      if (range.count == 0) return Source{};
      return lane - range.first < range.count ? Source{{insert.object(), lane - range.first}}
                                              : Source{{insert.composite(), lane}};
    }
    case Op::OpCompositeConstruct: {
      const Instruction type = module_.typeOf(instruction);
      if (lanes_.count(type) == 0) return Source{};
      if (!type.is(Op::OpTypeVector)) {
        const uint32_t index = lanes_.partAt(type, lane);
        return Source{{operation.argument(index), lane - lanes_.first(type, index)}};
      }
      for (const Id piece : operation.arguments().take_front(4)) {
        const uint32_t count = lanes_.count(module_.typeOf(piece));
        if (lane < count) return Source{{piece, lane}};
        lane -= count;
      }
      return Source{};
    }
    case Op::OpVectorShuffle: {
      const as::Shuffle shuffle(instruction);
      const Word index = shuffle.pick(lane);
      const uint32_t count = lanes_.count(module_.typeOf(shuffle.first()));
      if (index == ~Word{0}) return Source{.lane = {}, .leaf = kUndefined};
      return index < count ? Source{{shuffle.first(), index}} : Source{{shuffle.second(), index - count}};
    }
    case Op::OpLoad: {
      const Id pointer = as::Load(instruction).pointer();
      if (!isLocal(module_, module_.definition(pointer))) return std::nullopt;
      const LaneRange range = lanesBehind(module_, lanes_, pointer);
      if (range.count == 0 || range.termCount != 0) return std::nullopt;
      const auto [store, storedLane] = writes_.lastStore(instruction, rootOf(module_, pointer), range.first + lane);
      if (store == 0) return std::nullopt;
      return Source{{as::Store(module_.at(store)).value(), storedLane}};
    }
    default: return std::nullopt;
  }
}

Flow::Source Flow::sourceOf(Instruction user, Lane operand) const {
  for (int moves = 0;; ++moves) {
    const Instruction definition = module_.definition(operand.id);
    if (!definition) return {};
    // Only a phi may use an id that is defined later. So every cycle in the graph passes through a Phi or a Cell.
    if (definition.offset() >= user.offset() && !user.is(Op::OpPhi)) {
      module_.fail(user.offset(), "id " + std::to_string(operand.id) + " is used before it is defined");
      return {};
    }
    // A function or a local variable is not a value. Its content has cells instead.
    if (definition.is(Op::OpFunction) || (definition.is(Op::OpVariable) && isLocal(module_, definition))) return {};
    if (module_.isGlobal(definition) && !definition.is(Op::OpVariable)) {
      return {.lane = {}, .leaf = definition.is(Op::OpUndef) ? kUndefined : kConstant, .constant = operand};
    }
    const auto moved = moves < kMaxMoves ? movedFrom(definition, operand.index) : std::nullopt;
    if (!moved) return {operand};
    if (moved->lane.id == 0) return *moved;
    user = definition;
    operand = moved->lane;
  }
}

NodeId Flow::trace(Instruction user, Lane operand) {
  const auto [lane, leaf, constant] = sourceOf(user, operand);
  return lane.id == 0 ? leaf : pending(Form::Operation, lane, Point::after(module_.find(lane.id)));
}

NodeId Flow::traced(Instruction user, Lane operand) const {
  const auto [lane, leaf, constant] = sourceOf(user, operand);
  if (lane.id == 0) return leaf;
  const NodeId node = nodeFor(Form::Operation, lane);
  return node != 0 ? node : kUnknown;
}

/// Nearly every id has only a few lanes, so those are found without hashing. A parameter is the only id that has both a
/// value and cells, so its cells are kept apart.
NodeId& Flow::nodeFor(Form form, Lane lane) const {
  const bool isSecondUse = form == Form::Cell && module_.find(lane.id).is(Op::OpFunctionParameter);
  if (lane.index >= kBlockLanes || isSecondUse) return otherLanes_[{lane.id * 2 + isSecondUse, lane.index}];
  if (blockOfId_.empty()) blockOfId_.resize(module_.idBound());
  uint32_t& end = blockOfId_[lane.id];
  if (end == 0) {
    std::fill_n(blocks_.extend(kBlockLanes), kBlockLanes, 0);
    end = blocks_.size();
  }
  return blocks_[end - 1 - lane.index];
}

NodeId Flow::origin(NodeId node) const {
  for (int moves = 0; moves < kMaxMoves && isJoin(nodes_[node].form) && inputs(node).size() == 1; ++moves) {
    node = input(node, 0);
  }
  return node;
}

NodeId Flow::add(Form form, Lane value, Point point, llvm::ArrayRef<NodeId> inputs) {
  nodes_.push({.value = value, .point = point});
  connect(size() - 1, form, inputs);
  return size() - 1;
}

NodeId Flow::pending(Form form, Lane value, Point point) {
  NodeId& node = nodeFor(form, value);
  if (node == 0) {
    node = add(form, value, point);
    pending_.push(node);
  }
  return node;
}

void Flow::link(NodeId from, NodeId to, Point point) {
  assert(!isLeaf(to) && (inputs(to).empty() || &inputs(to).back() == &edges_.back()) && "inputs lie in one run");
  if (nodes_[to].inputCount++ == 0) nodes_[to].firstInput = edges_.size();
  edges_.push({from, point, to, std::exchange(nodes_[from].firstUse, edges_.size() + 1)});
  --budget_;
}

void Flow::connect(NodeId node, Form form, llvm::ArrayRef<NodeId> inputs) {
  nodes_[node].form = form;
  for (const NodeId from : inputs) link(from, node);
}

void Flow::define(NodeId operation, uint8_t step, llvm::ArrayRef<NodeId> inputs) {
  nodes_[operation].step = step;
  connect(operation, Form::Operation, inputs);
}

NodeId Flow::addStep(NodeId operation, uint8_t step, llvm::ArrayRef<NodeId> inputs) {
  const NodeId node = add(Form::Operation, nodes_[operation].value, nodes_[operation].point, inputs);
  nodes_[node].step = step;
  return node;
}

NodeId Flow::pick(Id index, uint32_t length, Point point, llvm::function_ref<NodeId(uint32_t)> element) {
  if (length > kMaxChoices || !spend(length)) return kUnknown;
  NodeId rest = kUndefined;
  for (const uint32_t choice : llvm::seq(0U, length)) {
    const NodeId chosen = element(choice);
    rest = rest == kUndefined || rest == chosen ? chosen : add(Form::Pick, {index, choice}, point, {chosen, rest});
  }
  return rest;
}

void Flow::complete(llvm::function_ref<void(NodeId)> describe) {
  while (!pending_.empty()) {
    const NodeId node = pending_.pop();
    if (!spend(1)) {
      if (nodes_[node].form == Form::Cell) nodes_[node].form = Form::Unknown;
      if (nodes_[node].form == Form::Operation) connect(node, Form::Copy, kUnknown);
    } else if (nodes_[node].form == Form::Cell) {
      expandCell(node);
    } else {
      expand(node, describe);
    }
  }
  closeParameters();
}

void Flow::expand(NodeId node, llvm::function_ref<void(NodeId)> describe) {
  const Lane value = nodes_[node].value;
  const uint32_t lane = value.index;
  const Point point = nodes_[node].point;
  const Instruction instruction = module_.find(value.id);
  const auto operand = [&](Id id, uint32_t itsLane) { return trace(instruction, {id, itsLane}); };
  switch (instruction.op()) {
    case Op::OpPhi: {
      const as::Phi phi(instruction);
      nodes_[node].form = Form::Phi;
      for (const uint32_t index : llvm::seq(0U, phi.count())) link(operand(phi.value(index), lane), node);
      return;
    }
    case Op::OpSelect: {
      describe(node);
      if (!inputs(node).empty()) return;
      const as::Select select(instruction);
      nodes_[node].value = {select.condition(), lane};
      return connect(node, Form::Select, {operand(select.ifTrue(), lane), operand(select.ifFalse(), lane)});
    }
    case Op::OpVectorInsertDynamic: {
      const as::Insert insert(instruction);
      nodes_[node].value = {insert.dynamicIndex(), lane};
      return connect(node, Form::Pick, {operand(insert.object(), 0), operand(insert.composite(), lane)});
    }
    case Op::OpVectorExtractDynamic: {
      const as::Extract extract(instruction);
      const uint32_t length = lanes_.count(module_.typeOf(extract.composite()));
      const auto element = [&](uint32_t index) { return operand(extract.composite(), index); };
      return connect(node, Form::Copy, pick(extract.dynamicIndex(), length, point, element));
    }
    case Op::OpFunctionParameter: return connect(node, Form::Read, cell(value.id, lane));
    case Op::OpFunctionCall:
      needCall(instruction);
      return connect(node, Form::Read, cell(as::Call(instruction).function(), lane));
    case Op::OpLoad: {
      const Id pointer = as::Load(instruction).pointer();
      if (!isLocal(module_, module_.definition(pointer))) return describe(node);
      return connect(node, Form::Copy, read({instruction, point, pointer}, lane));
    }
    default: break;
  }
  const auto moved = movedFrom(instruction, lane);
  if (!moved) return describe(node);
  connect(node, Form::Copy, moved->lane.id != 0 ? trace(instruction, moved->lane) : moved->leaf);
}

}  // namespace renderscale::ir
