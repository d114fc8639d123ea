#version 450
// A disc to the left on a screen that this shader takes to be 320x180.
layout(location = 0) out float shade;
void main() { shade = distance(gl_FragCoord.xy, vec2(110, 90)) < 80 ? 1 : 0; }
