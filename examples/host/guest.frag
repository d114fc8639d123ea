#version 450
// A disc in the middle of a screen that this shader takes to be 320x180.
layout(location = 0) out float shade;
void main() { shade = distance(gl_FragCoord.xy, vec2(160, 90)) < 80 ? 1 : 0; }
