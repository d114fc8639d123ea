#include "ir/companions.hpp"

#include "ir/arithmetic.hpp"

namespace renderscale::ir {
namespace {

// Past this depth of recursion, a companion gets only its id now and its code later, so that the stack stays small.
constexpr int kMaxDepth = 32;

}  // namespace

Companions::Companions(const Flow& flow, Builder& builder)
    : flow_(flow), builder_(builder), made_(flow.module().pool()), promises_(flow.module().pool()) {}

Id& Companions::made(NodeId node, Field field) {
  assert(field < kMaxFields && node < flow_.size() && "the graph is complete before code is written");
  if (endOfField_[field] == 0) {
    endOfField_[field] = made_.size() + flow_.size();
    made_.resize(endOfField_[field]);
  }
  return made_[endOfField_[field] - 1 - node];
}

Id Companions::promise(NodeId node, Field field, Id id) {
  promises_.push({node, field, id});
  return id;
}

Value Companions::of(NodeId node, Field field) {
  if (const Value value = shortcut(node, field)) return value;
  const Shape shape = describe(field).shape;
  if (const Id id = made(node, field)) return {&builder_, id, shape};

  const Node& source = flow_[node];
  const bool recurses = source.form != Form::Phi && source.form != Form::Read;
  if (recurses && depth_ >= kMaxDepth && source.point < builder_.cursor()) {
    return {&builder_, promise(node, field, builder_.newId()), shape};
  }
  const CursorAt at(builder_, source.point);
  ++depth_;
  const Value value = make(node, field);
  --depth_;
  made(node, field) = value.id;
  return value;
}

Value Companions::make(NodeId node, Field field) {
  const Module& module = flow_.module();
  const auto [id, index] = flow_[node].value;
  switch (flow_[node].form) {
    case Form::Operation: return compute(node, field);
    case Form::Copy: return of(flow_.input(node, 0), field);
    case Form::Phi: return {&builder_, promise(node, field, builder_.newId()), describe(field).shape};
    case Form::Read: {
      const NodeId cell = flow_.input(node, 0);
      if (const Value value = shortcut(cell, field)) return value;
      const Instruction reader = module.find(id);
      if (reader.is(Op::OpFunctionParameter)) builder_.moveTo(builder_.startOf(module.functionAround(reader.offset())));
      return builder_.load(shadowOf(cell, field));
    }
    case Form::Select:
    case Form::Pick: {
      const Value first = of(flow_.input(node, 0), field);
      const Value second = of(flow_.input(node, 1), field);
      if (first.id == second.id) return first;
      const Value chooser = builder_.import(id);
      return select(flow_[node].form == Form::Select ? chooser[index] : equal(chooser, index), first, second);
    }
    case Form::Undefined:
    case Form::Constant:
    case Form::Unknown:
    case Form::Cell: break;
  }
  return ofConstants(field);
}

Variable Companions::shadowOf(NodeId cell, Field field) {
  const Description description = describe(field);
  if (const Id id = made(cell, field)) return {id, description.shape};
  const Module& module = flow_.module();
  const Instruction owner = module.find(flow_[cell].value.id);
  const Value initial = ofConstants(field);
  const Variable shadow = owner.is(Op::OpVariable) && !module.isGlobal(owner)
                              ? builder_.localVariable(module.functionAround(owner.offset()), description.name, initial)
                              : builder_.privateVariable(description.name, initial);
  made(cell, field) = promise(cell, field, shadow.id);
  return shadow;
}

void Companions::keep(const Promise& promised) {
  const auto [node, field, id] = promised;
  const Shape shape = describe(field).shape;
  if (flow_[node].form == Form::Cell) {
    for (const Edge& write : flow_.inputs(node)) {
      if (write.point == Point()) continue;  // an initializer; the shadow has a matching one of its own
      builder_.moveTo(write.point);
      builder_.store({id, shape}, of(write.from, field));
    }
  } else if (flow_[node].form == Form::Phi) {
    const as::Phi phi = flow_.module().find(flow_[node].value.id);
    builder_.moveTo(Point::before(phi));
    Vector<Word> operands(flow_.module().pool());
    for (const Edge& edge : flow_.inputs(node))
      operands.append({of(edge.from, field).id, phi.block(operands.size() / 2)});
    builder_.emit(Op::OpPhi, {builder_.type(shape), id}, operands);
  } else {
    builder_.moveTo(flow_[node].point);
    builder_.emit(Op::OpCopyObject, {builder_.type(shape), id, of(node, field).id});
  }
}

void Companions::finish() {
  while (!promises_.empty() && !flow_.module().fault()) keep(promises_.pop());
}

}  // namespace renderscale::ir
