#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D pictures[];
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;

void main() { result = texelFetch(pictures[nonuniformEXT(place.x < 0.5 ? 5 : 7)], ivec2(gl_FragCoord.xy), 0); }
