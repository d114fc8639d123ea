#version 450
#extension GL_GOOGLE_include_directive : require
#include "field.glsl"

// The far faces, so that lit ones don't shadow themselves.
void main() { gl_Position = vec4(projectFromSun(cubeVertex(vec4(-kToSun, 0)).position), 1); }
