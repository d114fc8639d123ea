#version 450
layout(location = 0) in Corner { vec2 uv; flat int index; mat2 turn; } corner;
layout(location = 5, component = 2) in vec2 upper;
struct Paint { vec3 color; float coats[2]; };
layout(location = 6) flat in Paint paint;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;
struct Light { vec3 color; mat3x4 place; };
layout(binding = 0, row_major) uniform Lights { Light lights[2]; };
layout(push_constant) uniform Push { layout(offset = 16) float gain; };
void main() {
  color = vec4(corner.turn * corner.uv + upper, gl_PointCoord) * lights[corner.index].place[1];
  weight = vec4(paint.color * paint.coats[1] * lights[0].color * gain, gl_FragCoord.x / 72);
}
