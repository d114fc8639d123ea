// Chooses the calls whose arguments feed a parameter's cell. Only calls that a traced value depends on count. Otherwise
// one small helper that serves both a coordinate and the colours would pull the whole shader into the graph.
#include <algorithm>

#include "ir/flow.hpp"

namespace renderscale::ir {

void Flow::needCall(as::Call call) {
  if (!needed_.add(call.result())) return;
  for (uint32_t at = lastParameterOf_.find(call.function()).value_or(0); at != 0 && budget_ > 0;
       at = parameters_[at - 1].previous) {
    addArgument(parameters_[at - 1], call);
  }
}

void Flow::needEveryRunOf(Instruction instruction) {
  const bool isKnown = instruction.offset() > lastNeeded_.begin && instruction.offset() < lastNeeded_.end;
  if (isKnown || module_.functions().size() < 2) return;
  lastNeeded_ = module_.functionAround(instruction.offset());
  Vector<Offset> callers(module_.pool());
  for (Offset inside = instruction.offset(); inside != 0; inside = callers.empty() ? 0 : callers.pop()) {
    const Instruction function = module_.at(module_.functionAround(inside).begin);
    if (!function || !needed_.add(function.result())) continue;
    writes_.forEachCall(function.result(), [&](Instruction call, uint32_t) {
      needCall(call);
      callers.push(call.offset());
    });
  }
}

void Flow::addSource(NodeId cell, Edge source) {
  source.nextUse = std::exchange(nodes_[cell].firstInput, arguments_.size() + 1);
  arguments_.push(source);
}

void Flow::addArgument(Parameter parameter, Instruction call) {
  if (!spend(1)) return;
  const uint32_t lane = nodes_[parameter.cell].value.index;
  const Point point = Point::before(call);
  const Id argument = call[parameter.argumentWord];
  addSource(parameter.cell,
            {parameter.byPointer ? read({call, point, argument}, lane) : trace(call, {argument, lane}), point});
}

void Flow::openParameter(NodeId cell, Instruction parameter) {
  const Instruction function = module_.at(module_.functionAround(parameter.offset()).begin);
  const Vector<Instruction> all = module_.parametersAround(parameter);
  if (!function || !spend(all.size())) {
    nodes_[cell].form = Form::Unknown;
    return;
  }
  for (const Edge& write : sources_) addSource(cell, write);
  const auto earlier =
      std::ranges::count_if(all, [&](Instruction other) { return other.offset() < parameter.offset(); });
  const Parameter opened{cell, as::Call::kFirstArgumentWord + static_cast<uint32_t>(earlier),
                         std::exchange(lastParameterOf_[function.result()], parameters_.size() + 1),
                         isLocal(module_, parameter)};
  parameters_.push(opened);
  writes_.forEachCall(function.result(), [&](Instruction call, uint32_t) {
    if (spend(1) && needed_.has(call.result())) addArgument(opened, call);
  });
}

void Flow::closeParameters() {
  const bool isWhole = budget_ > 0;
  for (const Parameter& parameter : parameters_) {
    const uint32_t last = std::exchange(nodes_[parameter.cell].firstInput, 0);
    if (!isWhole) {
      nodes_[parameter.cell].form = Form::Unknown;
      continue;
    }
    for (uint32_t at = last; at != 0; at = arguments_[at - 1].nextUse) {
      link(arguments_[at - 1].from, parameter.cell, arguments_[at - 1].point);
    }
  }
  arguments_ = Vector<Edge>(module_.pool());
}

}  // namespace renderscale::ir
