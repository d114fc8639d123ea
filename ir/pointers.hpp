// Where pointers point.
#pragma once

#include "ir/types.hpp"

namespace renderscale::ir {

/// What a pointer is derived from by access chains and copies: most often a variable or a parameter.
Instruction rootOf(const Module& module, Id pointer);

/// The indices that lead from a pointer's root to what it points to.
Vector<Id> pathOf(const Module& module, Id pointer);

/// The lanes of its root that a pointer covers.
struct Extent {
  /// An index that is not constant. It adds `stride` lanes a step.
  struct Term {
    Id index = 0;
    uint32_t stride = 0;
    uint32_t length = 0;
  };

  uint32_t first = 0;
  uint32_t count = 0;  ///< 0 if it could be any of them
  std::array<Term, 2> terms{};
  uint32_t termCount = 0;
};

Extent extentOf(const Module& module, Lanes& lanes, Id pointer);

}  // namespace renderscale::ir
