#version 450
// More fragments would count more, and the image that they write stays native with them.
layout(binding = 1, rgba8) uniform writeonly image2D target;
layout(binding = 0) buffer Counter { uint count; };

void main() { imageStore(target, ivec2(gl_FragCoord.xy), vec4(atomicAdd(count, 1))); }
