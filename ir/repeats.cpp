#include "ir/repeats.hpp"

#include <algorithm>

namespace renderscale::ir {
namespace {

/// Whatever the order of the blocks, a cycle through this offset needs a branch from after it to before it.
bool mayBeInLoop(const Module& module, Offset offset, Function function) {
  const auto isEarlierBlock = [&](Word id) {
    const Instruction label = module.find(id);
    return label.is(Op::OpLabel) && label.offset() > function.begin && label.offset() < offset;
  };
  for (const Instruction later : module.between(offset, function.end)) {
    if (within(later.op(), Op::OpBranch, Op::OpSwitch) && std::ranges::any_of(later.from(1), isEarlierBlock))
      return true;
  }
  return false;
}

}  // namespace

bool mayRepeat(const Module& module, Writes& writes, Point point) {
  Set<Offset> seen(module.pool());
  for (Offset offset = point.offset(); offset != 0;) {
    const Function function = module.functionAround(offset);
    if (function.begin == 0) return false;
    if (!seen.add(function.begin) || mayBeInLoop(module, offset, function)) return true;
    uint32_t calls = 0;
    offset = 0;
    writes.forEachCall(module.at(function.begin).result(), [&](Instruction call, uint32_t) {
      offset = call.offset();
      ++calls;
    });
    if (calls > 1) return true;
  }
  return false;
}

}  // namespace renderscale::ir
