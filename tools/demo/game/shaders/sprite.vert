#version 450
layout(push_constant) uniform Sprite {
  uvec2 screen;
  uvec2 atlas;
  uvec2 size;
  uvec2 pixel;  // its top left corner on the screen
  uvec2 texel;  // and in the atlas
};
layout(location = 0) out vec2 uv;

// Games of the Direct3D 9 era move their texture coordinates by half a pixel. At the native size, that changes no pixel.
const float kHalfPixel = 0.49;
const vec2 kCorners[] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};

void main() {
  const vec2 along = kCorners[gl_VertexIndex] * size;
  uv = (texel + along + kHalfPixel) / atlas;
  gl_Position = vec4(2 * (pixel + along) / screen - 1, 0, 1);
}
