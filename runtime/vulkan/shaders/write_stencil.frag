#version 450
#extension GL_GOOGLE_include_directive : require
// Sets one bit, since a shader can't write a stencil value without an extension.
#include "write_samples.glsl"

void main() {
  if ((takeSample(stencilByte).x >> stencilBit & 1) == 0) discard;
}
