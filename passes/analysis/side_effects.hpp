// Finds what a shader does besides writing images and outputs. That decides whether it can safely run more often than
// it did.
#pragma once

#include "passes/analysis/shader.hpp"

namespace renderscale::passes {

struct SideEffects {
  /// Stores and atomics on buffers, and other writes that outlast the invocation.
  Vector<Offset> bufferWrites;
  bool hasUnknown = false;  ///< an instruction whose meaning we don't know may write a resource
};

SideEffects findSideEffects(const Shader& shader);

/// The reason, if any, why the buffer writes can't simply run once for each host pixel.
std::optional<Reason> whyNotRepeated(const Shader& shader, const SideEffects& effects);

/// The reason, if any, why the buffer writes can't be left to one copy of each group.
std::optional<Reason> whyNotOnce(const Shader& shader, const SideEffects& effects);

/// Whether a kernel's result could depend on which invocations share a group.
bool cooperates(const Shader& shader);

}  // namespace renderscale::passes
