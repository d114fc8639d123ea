#version 450
// A point keeps its native size.
// options: disable screen_edge
layout(location = 0) in float size;

void main() { gl_PointSize = size; }
