#version 450
layout(binding = 0) buffer Counter { uint pixels; };
layout(location = 0) out vec4 result;

void main() { result = vec4(atomicAdd(pixels, 1) < 0x7fffffff); }
