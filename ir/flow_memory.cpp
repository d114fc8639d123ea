// The part of the flow graph that passes through variables and calls. A cell joins all writes to its lane, in any
// order. A pointer parameter has cells of its own, copied in before each call and out after it.
#include "ir/flow.hpp"

namespace renderscale::ir {

NodeId Flow::cell(Id owner, uint32_t lane) { return pending(Form::Cell, {owner, lane}, {}); }

NodeId Flow::read(const Site& site, uint32_t lane) {
  const Instruction root = rootOf(module_, site.pointer);
  const Extent extent = extentOf(module_, lanes_, site.pointer);
  if (!root.is(Op::OpVariable) && !root.is(Op::OpFunctionParameter)) return kUnknown;
  if (!isLocal(module_, root)) return kUnknown;
  if (root.is(Op::OpVariable) && !writes_.isWritten(root)) return root.size() > 4 ? kConstant : kUndefined;
  if (extent.count == 0) return kUnknown;

  const auto readLane = [&](uint32_t at) {
    // A plain load has been offered its last store already.
    if (!site.instruction.is(Op::OpLoad) || extent.termCount != 0) {
      const auto [store, storedLane] = writes_.lastStore(site.instruction, root, at);
      if (store != 0) return trace(module_.at(store), {module_.at(store)[2], storedLane});
    }
    return add(Form::Read, {}, site.point, cell(root.result(), at));
  };
  const auto along = [&](uint32_t term, uint32_t at, auto inner) {
    const Extent::Term& by = extent.terms[term];
    if (term >= extent.termCount) return inner(at);
    return pick(by.index, by.length, site.point, [&](uint32_t choice) { return inner(at + choice * by.stride); });
  };
  return along(0, extent.first + lane, [&](uint32_t at) { return along(1, at, readLane); });
}

void Flow::addWrite(NodeId node, Instruction write, uint32_t pointerWord) {
  const Lane target = nodes_[node].value;
  const Extent extent = extentOf(module_, lanes_, write[pointerWord]);
  const bool isCall = write.is(Op::OpFunctionCall);
  const Point point = isCall ? Point::after(write) : Point::before(write);
  if (extent.count == 0) return sources_.push({kUnknown, point});

  // Which values of the indices make the write cover this lane, and with which of its own lanes.
  if (target.index < extent.first) return;
  uint32_t lane = target.index - extent.first;
  std::array<uint32_t, 2> choices{};
  for (uint32_t term = 0; term < extent.termCount; ++term) {
    choices[term] = lane / extent.terms[term].stride;
    lane %= extent.terms[term].stride;
    if (choices[term] >= extent.terms[term].length) return;
  }
  if (lane >= extent.count) return;

  NodeId value = kUnknown;
  if (write.is(Op::OpStore)) {
    value = trace(write, {write[2], lane});
  } else if (write.is(Op::OpCopyMemory)) {
    value = read({write, point, write[2]}, lane);
  } else if (isCall) {
    const Vector<Instruction> parameters = module_.parametersAround(write.operand(3));
    const uint32_t index = pointerWord - kFirstArgumentWord;
    if (!spend(parameters.size()) || index >= parameters.size() || !writes_.isWritten(parameters[index])) return;
    needCall(write);
    value = add(Form::Read, {}, point, cell(parameters[index].result(), lane));
  }
  for (uint32_t term = 0; term < extent.termCount; ++term) {
    const NodeId unchanged = add(Form::Read, {}, point, node);
    value = add(Form::Pick, {extent.terms[term].index, choices[term]}, point, {value, unchanged});
  }
  sources_.push({value, point});
}

void Flow::expandCell(NodeId node) {
  const Lane target = nodes_[node].value;
  const Instruction owner = module_.definition(target.id);
  sources_.truncate(0);
  if (owner.is(Op::OpFunction)) {
    writes_.forEachReturn(owner, [&](Instruction exit, uint32_t) {
      if (spend(1)) sources_.push({trace(exit, {exit[1], target.index}), Point::before(exit)});
    });
  } else if (isLocal(module_, owner)) {
    writes_.forEachWrite(owner, target.index, [&](Instruction write, uint32_t pointerWord) {
      if (module_.isGlobal(owner)) needEveryRunOf(write);
      if (spend(1)) addWrite(node, write, pointerWord);
    });
  }
  if (owner.is(Op::OpFunctionParameter)) return openParameter(node, owner);
  if (owner.is(Op::OpVariable) && owner.size() > 4) sources_.push({kConstant, {}});

  if (budget_ <= 0) {
    nodes_[node].form = Form::Unknown;
    return;
  }
  for (const Edge& source : sources_) link(source.from, node, source.point);
}

}  // namespace renderscale::ir
