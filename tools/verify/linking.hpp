// The vertex shader that feeds a fragment shader, and the few changes that let a lone shader run. None of this shares
// code with the patcher, whose work it is there to check.
#pragma once

#include <optional>

#include "tools/verify/pass.hpp"

namespace renderscale::verify {

/// A vertex shader that draws a Pass's triangle. It feeds the interface's inputs, and also the inputs that take the
/// place of gl_PointCoord and gl_FragCoord in the two functions below.
Words vertexShaderFor(const Interface& interface);

/// Makes three changes, which the original and the patched shader both get. gl_PointCoord becomes an ordinary input,
/// since a triangle has none. The second source of dual-source blending becomes the output at location 1. And a request
/// to flush denormals to zero is dropped, since few devices grant it.
Words madeRunnable(const Words& given, const Interface& interface);

/// Makes gl_FragCoord an ordinary input, which the triangle can give any value. The original can then be asked what it
/// would draw between its pixels. Returns nothing if the shader has no gl_FragCoord.
std::optional<Words> withFreeFragCoord(Words words, const Interface& interface);

}  // namespace renderscale::verify
