#version 450
// The mean of the picture under a box. A box as large as the pixel gives the area filter, and one as large as a texel
// gives the bilinear one. It fetches, so that nothing outside the crop bleeds in and any format will do.
layout(binding = 0) uniform sampler2D picture;

layout(push_constant) uniform Mapping {
  ivec2 first;  // the crop's corner texels
  ivec2 last;
  vec2 corner;  // in pixels
  vec2 start;   // the place in the picture that lands there
  vec2 stride;  // texels for each pixel
  vec2 box;     // 0 for the nearest texel
};

layout(location = 0) out vec4 color;

vec4 texel(ivec2 at) { return texelFetch(picture, clamp(at, first, last), 0); }

void main() {
  const vec2 centre = start + (gl_FragCoord.xy - corner) * stride;
  if (box.x == 0) {
    color = texel(ivec2(centre));
    return;
  }
  const vec2 low = centre - box / 2;
  const vec2 high = centre + box / 2;
  vec4 sum = vec4(0);
  float weights = 0;
  for (float y = floor(low.y); y < high.y; ++y) {
    for (float x = floor(low.x); x < high.x; ++x) {
      const vec2 covered = min(vec2(x, y) + 1, high) - max(vec2(x, y), low);
      sum += covered.x * covered.y * texel(ivec2(x, y));
      weights += covered.x * covered.y;
    }
  }
  color = sum / weights;
}
