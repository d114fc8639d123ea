#version 450
// Repeating a minimum changes nothing, so the pass may be scaled.
layout(binding = 0) buffer Box { int left; };

void main() { atomicMin(left, int(gl_FragCoord.x)); }
