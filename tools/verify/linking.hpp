// What stands before a fragment shader, and the few changes that let a lone shader run.
// None of this shares code with the patcher, whose work it is there to check.
#pragma once

#include <optional>

#include "tools/verify/pass.hpp"

namespace renderscale::verify {

/// Draws a Pass's triangle, and feeds these inputs and the two below from it.
Words vertexShaderFor(const Interface& interface);

/// gl_PointCoord becomes an input, since a triangle has none, and the second source of dual-source blending becomes the
/// output at location 1. A wish to flush denormals, which few devices grant, is dropped. The original and the patched
/// shader both get this.
Words madeRunnable(const Words& given, const Interface& interface);

/// gl_FragCoord becomes an input, so that the original can be asked what it draws between its pixels.
/// Nothing if the shader has no such variable.
std::optional<Words> withFreeFragCoord(Words words, const Interface& interface);

}  // namespace renderscale::verify
