// What a shader does besides writing images and outputs, which decides whether it can run more often than it did.
#pragma once

#include "passes/analysis/shader.hpp"

namespace renderscale::passes {

struct SideEffects {
  /// Stores and atomics on buffers, and other writes that outlast the invocation.
  Vector<Offset> bufferWrites;
  bool hasUnknown = false;  ///< an instruction whose meaning we don't know may write a resource
};

SideEffects findSideEffects(const Shader& shader);

/// Why running the buffer writes once for each host pixel would not do, if it wouldn't.
std::optional<Reason> whyNotRepeated(const Shader& shader, const SideEffects& effects);

/// Why leaving the buffer writes to one copy of each group would not do, if it wouldn't.
std::optional<Reason> whyNotOnce(const Shader& shader, const SideEffects& effects);

/// Whether a kernel's result could depend on which invocations share a group.
bool cooperates(const Shader& shader);

}  // namespace renderscale::passes
