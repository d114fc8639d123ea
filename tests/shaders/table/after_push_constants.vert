#version 450
// A size query and a point size, with the table after the shader's own push constants.
// options: push-constants 16
layout(binding = 0) uniform sampler2D atlas;
layout(push_constant) uniform Sprite { int level; };

void main() { gl_PointSize = textureSize(atlas, level).x; }
