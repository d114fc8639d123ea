#version 450
// The layer and the sample are left alone.
layout(binding = 0) uniform sampler2DMSArray source;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec3(ivec2(gl_FragCoord.xy), 2), gl_SampleID); }
