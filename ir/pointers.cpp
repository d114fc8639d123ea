#include "ir/pointers.hpp"

#include <llvm/ADT/STLExtras.h>

namespace renderscale::ir {
namespace {

constexpr uint32_t kMaxIndices = 255;

}  // namespace

Vector<Id> pathOf(const Module& module, Id pointer) {
  Vector<Id> path(module.pool());
  walkToRoot(module, pointer, [&](as::AccessChain link) {
    if (path.size() + link.indices().size() > kMaxIndices) {
      return module.exceed(link.offset(), "a pointer has more than 255 indices");
    }
    for (const Id index : llvm::reverse(link.indices())) path.push(index);
  });
  std::reverse(path.begin(), path.end());
  return path;
}

Id componentOf(const Module& module, Id pointer) {
  Instruction type = pointeeOf(module, rootOf(module, pointer));
  for (const Id index : pathOf(module, pointer)) {
    if (type.is(Op::OpTypeVector)) return index;
    type = partType(module, type, integerConstant(module.definition(index)).value_or(0));
  }
  return 0;
}

LaneRange lanesOfPart(const Module& module, Lanes& lanes, Id pointer) {
  LaneRange range{.count = lanes.count(pointeeOf(module, module.definition(pointer)))};
  walkToRoot(module, pointer, [&](as::AccessChain link) {
    Instruction type = pointeeOf(module, module.definition(link.base()));
    if (lanes.count(type) == 0) range.count = 0;
    for (const Id index : link.indices().take_front(kMaxIndices)) {
      const auto constant = integerConstant(module.definition(index));
      const Instruction part = partType(module, type, constant.value_or(0));
      if (constant) {
        range.first += lanes.first(type, *constant);
      } else if (const uint32_t stride = lanes.count(part); stride != 0 && range.termCount < range.terms.size()) {
        range.terms[range.termCount++] = {index, stride, lanes.count(type) / stride};
      } else {
        range.count = 0;
      }
      type = part;
    }
  });
  if (range.terms[0].stride < range.terms[1].stride) std::swap(range.terms[0], range.terms[1]);
  return range;
}

}  // namespace renderscale::ir
