#version 450
// A flat vertex within half a pixel of the viewport's edge moves onto it.
layout(location = 0) in vec4 position;

void main() { gl_Position = position; }
