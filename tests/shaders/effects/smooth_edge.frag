#version 450
// An edge that fwidth smooths stays one host pixel wide, so it is unchanged.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  const float radius = length(uv);
  color = vec4(smoothstep(1, 1 + fwidth(radius), radius));
}
