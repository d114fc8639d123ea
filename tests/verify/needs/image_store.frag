#version 450
layout(binding = 0, rgba8) uniform writeonly image2D picture;
layout(location = 0) in vec2 uv;
void main() { imageStore(picture, ivec2(gl_FragCoord.xy), vec4(uv, 0, 1)); }
