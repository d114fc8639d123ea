#include "ir/pointers.hpp"

#include <llvm/ADT/STLExtras.h>

namespace renderscale::ir {
namespace {

constexpr uint32_t kMaxIndices = 255;

}  // namespace

Vector<Id> pathOf(const Module& module, Id pointer) {
  Vector<Id> path(module.pool());
  walkToRoot(module, pointer, [&](Instruction link) {
    if (path.size() + link.from(4).size() > kMaxIndices) {
      return module.exceed(link.offset(), "a pointer has more than 255 indices");
    }
    for (const Id index : llvm::reverse(link.from(4))) path.push(index);
  });
  std::reverse(path.begin(), path.end());
  return path;
}

Extent extentOfPart(const Module& module, Lanes& lanes, Id pointer) {
  Extent extent{.count = lanes.count(pointeeOf(module, module.definition(pointer)))};
  walkToRoot(module, pointer, [&](Instruction link) {
    Instruction type = pointeeOf(module, link.operand(3));
    if (lanes.count(type) == 0) extent.count = 0;
    for (const Id index : link.from(4).take_front(kMaxIndices)) {
      const auto constant = integerConstant(module.definition(index));
      const Instruction part = partType(module, type, constant.value_or(0));
      if (constant) {
        extent.first += lanes.first(type, *constant);
      } else if (const uint32_t stride = lanes.count(part); stride != 0 && extent.termCount < extent.terms.size()) {
        extent.terms[extent.termCount++] = {index, stride, lanes.count(type) / stride};
      } else {
        extent.count = 0;
      }
      type = part;
    }
  });
  if (extent.terms[0].stride < extent.terms[1].stride) std::swap(extent.terms[0], extent.terms[1]);
  return extent;
}

}  // namespace renderscale::ir
