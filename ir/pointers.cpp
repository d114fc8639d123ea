#include "ir/pointers.hpp"

#include <llvm/ADT/STLExtras.h>

namespace renderscale::ir {
namespace {

constexpr int kMaxLinks = 255;

/// Calls `visit` with each access chain or copy from the pointer back to its root, and returns the root.
template <class Visit>
Instruction walkToRoot(const Module& module, Id pointer, Visit visit) {
  Instruction link = module.definition(pointer);
  for (int links = 0; link.is(Op::OpAccessChain) || link.is(Op::OpInBoundsAccessChain) || link.is(Op::OpCopyObject);) {
    if (++links > kMaxLinks) {
      module.fail(link.offset(), "a pointer is derived in more than 255 steps", Fault::Kind::TooLarge);
      return module.at(0);
    }
    visit(link);
    link = link.operand(3);
  }
  return link;
}

}  // namespace

Instruction rootOf(const Module& module, Id pointer) {
  return walkToRoot(module, pointer, [](Instruction) {});
}

Vector<Id> pathOf(const Module& module, Id pointer) {
  Vector<Id> path(module.pool());
  walkToRoot(module, pointer, [&](Instruction link) {
    if (path.size() + link.from(4).size() > kMaxLinks) {
      return module.fail(link.offset(), "a pointer has more than 255 indices", Fault::Kind::TooLarge);
    }
    for (const Id index : llvm::reverse(link.from(4))) path.push(index);
  });
  std::reverse(path.begin(), path.end());
  return path;
}

Extent extentOf(const Module& module, Lanes& lanes, Id pointer) {
  Extent extent;
  Instruction type = pointeeOf(module, rootOf(module, pointer));
  if (lanes.count(type) == 0) return {};
  for (const Id index : pathOf(module, pointer)) {
    const auto constant = integerConstant(module.definition(index));
    const Instruction part = partType(module, type, constant.value_or(0));
    if (constant) {
      extent.first += lanes.first(type, *constant);
    } else {
      const uint32_t stride = lanes.count(part);
      if (stride == 0 || extent.termCount == extent.terms.size()) return {};
      extent.terms[extent.termCount++] = {index, stride, lanes.count(type) / stride};
    }
    type = part;
  }
  extent.count = lanes.count(type);
  return extent;
}

}  // namespace renderscale::ir
