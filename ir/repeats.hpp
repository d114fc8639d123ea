// Whether code can run more than once in an invocation.
#pragma once

#include "ir/editor.hpp"
#include "ir/writes.hpp"

namespace renderscale::ir {

/// It is false only if the point is in no loop, and at most one chain of calls leads to it, none of them in a loop.
bool mayRepeat(const Module& module, Writes& writes, Point point);

}  // namespace renderscale::ir
