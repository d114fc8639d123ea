#version 450
// A stage without pixels fetches records.
// options: disable screen_edge
layout(binding = 0) uniform sampler2D source;

void main() { gl_Position = texelFetch(source, ivec2(gl_VertexIndex, 0), 0); }
