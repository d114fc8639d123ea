#version 450
// Each pixel of a pair works out one part of a sum, and gets the other by a derivative.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
  const int side = int(gl_FragCoord.x) & 1;
  const float part = side == 0 ? 0.2 : 0.8;
  color = uv.xyxy * (part + dFdxFine(part) * (0.5 - side));
}
