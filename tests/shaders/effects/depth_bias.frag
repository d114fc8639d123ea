#version 450
// A derivative that goes into depth spans a native pixel.

void main() { gl_FragDepth = gl_FragCoord.z + fwidth(gl_FragCoord.z); }
