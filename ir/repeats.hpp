// Whether code can run more than once in an invocation.
#pragma once

#include "ir/editor.hpp"
#include "ir/writes.hpp"

namespace renderscale::ir {

/// False only if the point is in no loop, and at most one chain of calls, in none either, leads to it.
bool mayRepeat(const Module& module, Writes& writes, Point point);

}  // namespace renderscale::ir
