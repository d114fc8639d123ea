#version 450
// A load from a storage image is a fetch.
layout(binding = 0, rgba8) uniform readonly image2D source;
layout(location = 0) out vec4 color;

void main() { color = imageLoad(source, ivec2(gl_FragCoord.xy)); }
