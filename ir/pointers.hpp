// Where pointers point.
#pragma once

#include "ir/types.hpp"

namespace renderscale::ir {

/// Walks from a pointer back to its root, calling `visit` with each access chain or copy, and returns the root.
template <class Visit>
Instruction walkToRoot(const Module& module, Id pointer, Visit visit) {
  as::AccessChain link = module.definition(pointer);
  for (int links = 0; link.is(Op::OpAccessChain) || link.is(Op::OpInBoundsAccessChain) || link.is(Op::OpCopyObject);) {
    if (++links > 255) {
      module.exceed(link.offset(), "a pointer is derived in more than 255 steps");
      return module.at(0);
    }
    visit(link);
    link = module.definition(link.base());
  }
  return link;
}

/// What a pointer is derived from: most often a variable or a parameter.
inline Instruction rootOf(const Module& module, Id pointer) {
  return walkToRoot(module, pointer, [](Instruction) {});
}

/// Which word of a store, a copy, an atomic, or a Modf or Frexp is the pointer that it writes through.
inline uint32_t pointerWordOf(Instruction write) {
  if (write.is(Op::OpExtInst)) return as::ExtInst(write).firstWord() + 1;
  return write.role() == Role::Atomic && !write.is(Op::OpAtomicStore) ? 3 : 1;
}

/// Whether it is one of the two functions that return a second result through a pointer.
inline bool writesSecondResult(const Module& module, as::ExtInst call) {
  return call.is(Op::OpExtInst) && (call.number() == GLSLstd450Modf || call.number() == GLSLstd450Frexp) &&
         module.glslOpcode(call) != GLSLstd450Bad;
}

/// The indices that lead from a pointer's root to what it points to.
Vector<Id> pathOf(const Module& module, Id pointer);

/// The index by which a pointer picks one lane of a vector, or 0.
Id componentOf(const Module& module, Id pointer);

/// The lanes of its root that a pointer covers.
struct LaneRange {
  /// An index that is not constant. Each step of it moves the range by `stride` lanes.
  struct Term {
    Id index = 0;
    uint32_t stride = 0;
    uint32_t length = 0;
  };

  uint32_t first = 0;
  uint32_t count = 0;           ///< 0 if it could be any of them
  std::array<Term, 2> terms{};  ///< the longer stride first
  uint32_t termCount = 0;
};

LaneRange lanesOfPart(const Module& module, Lanes& lanes, Id pointer);

inline LaneRange lanesBehind(const Module& module, Lanes& lanes, Id pointer) {
  const Instruction definition = module.definition(pointer);
  if (!definition.is(Op::OpVariable)) return lanesOfPart(module, lanes, pointer);
  return {.count = lanes.count(pointeeOf(module, definition))};
}

}  // namespace renderscale::ir
