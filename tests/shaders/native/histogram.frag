#version 450
// Counts pixels, so the report keeps the pass and its image native.
layout(binding = 0, r32ui) uniform uimage2D bins;
layout(location = 0) in float brightness;

void main() { imageAtomicAdd(bins, ivec2(brightness * 255, 0), 1); }
