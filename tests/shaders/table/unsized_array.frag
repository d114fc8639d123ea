#version 450
// An array of unknown length needs a storage buffer.
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D sources[];
layout(location = 0) flat in int index;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(sources[nonuniformEXT(index)], ivec2(gl_FragCoord.xy), 0); }
