// The part of the flow graph that passes through variables and calls. A cell joins all writes to one lane of a
// variable, whatever their order. A pointer parameter has cells of its own, which are copied in before each call and
// out after it.
#include "ir/flow.hpp"

namespace renderscale::ir {

NodeId Flow::cell(Id owner, uint32_t lane) { return pending(Form::Cell, {owner, lane}, {}); }

NodeId Flow::read(const Site& site, uint32_t lane) {
  const Instruction root = rootOf(module_, site.pointer);
  const LaneRange range = lanesBehind(module_, lanes_, site.pointer);
  if (!root.is(Op::OpVariable) && !root.is(Op::OpFunctionParameter)) return kUnknown;
  if (!isLocal(module_, root)) return kUnknown;
  if (root.is(Op::OpVariable) && !writes_.isWritten(root))
    return as::Variable(root).initializer() != 0 ? kConstant : kUndefined;
  if (range.count == 0) return kUnknown;

  const auto readLane = [&](uint32_t at) {
    // For a plain load, movedFrom() has already looked for the last store.
    if (!site.instruction.is(Op::OpLoad) || range.termCount != 0) {
      const auto [store, storedLane] = writes_.lastStore(site.instruction, root, at);
      if (store != 0) return trace(module_.at(store), {as::Store(module_.at(store)).value(), storedLane});
    }
    return add(Form::Read, {}, site.point, cell(root.result(), at));
  };
  const auto along = [&](uint32_t term, uint32_t at, auto inner) {
    const LaneRange::Term& by = range.terms[term];
    if (term >= range.termCount) return inner(at);
    return pick(by.index, by.length, site.point, [&](uint32_t choice) { return inner(at + choice * by.stride); });
  };
  return along(0, range.first + lane, [&](uint32_t at) { return along(1, at, readLane); });
}

void Flow::addWrite(NodeId node, Instruction write, uint32_t pointerWord) {
  const Lane target = nodes_[node].value;
  const LaneRange range = lanesBehind(module_, lanes_, write[pointerWord]);
  const bool isCall = write.is(Op::OpFunctionCall);
  const Point point = isCall ? Point::after(write) : Point::before(write);
  if (range.count == 0) return sources_.push({kUnknown, point});

  // Work out which values of the indices make the write cover this lane, and which of the written lanes lands there.
  if (target.index < range.first) return;
  uint32_t lane = target.index - range.first;
  std::array<uint32_t, 2> choices{};
  for (uint32_t term = 0; term < range.termCount; ++term) {
    choices[term] = lane / range.terms[term].stride;
    lane %= range.terms[term].stride;
    if (choices[term] >= range.terms[term].length) return;
  }
  if (lane >= range.count) return;

  NodeId value = kUnknown;
  if (write.is(Op::OpStore)) {
    value = trace(write, {as::Store(write).value(), lane});
  } else if (write.is(Op::OpCopyMemory)) {
    value = read({write, point, as::Store(write).value()}, lane);
  } else if (isCall) {
    const Vector<Instruction> parameters = module_.parametersAround(module_.definition(as::Call(write).function()));
    const uint32_t index = pointerWord - as::Call::kFirstArgumentWord;
    if (!spend(parameters.size()) || index >= parameters.size() || !writes_.isWritten(parameters[index])) return;
    needCall(write);
    value = add(Form::Read, {}, point, cell(parameters[index].result(), lane));
  }
  for (uint32_t term = 0; term < range.termCount; ++term) {
    const NodeId unchanged = add(Form::Read, {}, point, node);
    value = add(Form::Pick, {range.terms[term].index, choices[term]}, point, {value, unchanged});
  }
  sources_.push({value, point});
}

void Flow::expandCell(NodeId node) {
  const Lane target = nodes_[node].value;
  const Instruction owner = module_.definition(target.id);
  sources_.truncate(0);
  if (owner.is(Op::OpFunction)) {
    writes_.forEachReturn(owner, [&](as::Return exit, uint32_t) {
      if (spend(1)) sources_.push({trace(exit, {exit.value(), target.index}), Point::before(exit)});
    });
  } else if (isLocal(module_, owner)) {
    writes_.forEachWrite(owner, target.index, [&](Instruction write, uint32_t pointerWord) {
      if (module_.isGlobal(owner)) needEveryRunOf(write);
      if (spend(1)) addWrite(node, write, pointerWord);
    });
  }
  if (owner.is(Op::OpFunctionParameter)) return openParameter(node, owner);
  if (owner.is(Op::OpVariable) && as::Variable(owner).initializer() != 0) sources_.push({kConstant, {}});

  if (budget_ <= 0) {
    nodes_[node].form = Form::Unknown;
    return;
  }
  for (const Edge& source : sources_) link(source.from, node, source.point);
}

}  // namespace renderscale::ir
