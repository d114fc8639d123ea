// What a shader does besides writing images and outputs, which decides whether it can run more often than it did.
#pragma once

#include "passes/shader.hpp"

namespace renderscale::passes {

struct SideEffects {
  /// Stores and atomics on buffers, and other writes that outlast the invocation.
  Vector<Offset> bufferWrites;
  bool hasAtomics = false;
  bool hasUnknown = false;  ///< a buffer reaches an instruction whose meaning we don't know
};

SideEffects findSideEffects(const Shader& shader);

/// Why leaving the buffer writes to one copy of each group would not do, if it wouldn't.
std::optional<Reason> whyNotOnce(const Shader& shader, const SideEffects& effects);

/// Whether a kernel's result could depend on which invocations share a group.
bool cooperates(const Shader& shader);

/// Which word of a store or an atomic is its pointer.
inline uint32_t pointerWordOf(Instruction write) {
  return write.role() == Role::Atomic && !write.is(Op::OpAtomicStore) ? 3 : 1;
}

}  // namespace renderscale::passes
