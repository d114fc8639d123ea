#version 450
#extension GL_GOOGLE_include_directive : require
// Adds bloom and the core's glare, exposes, and encodes for the screen.
#include "common.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D bloom;
layout(binding = 2, rgba8) uniform writeonly image2D picture;

vec3 bloomTexel(ivec2 texel) { return texelFetch(bloom, clamp(texel, ivec2(0), textureSize(bloom, 0) - 1), 0).rgb; }

// The bilinear filter, written by hand.
vec3 bloomAt(vec2 uv) {
  const vec2 place = uv * textureSize(bloom, 0) - 0.5;
  const ivec2 first = ivec2(floor(place));
  const vec2 weight = fract(place);
  return mix(mix(bloomTexel(first), bloomTexel(first + ivec2(1, 0)), weight.x),
             mix(bloomTexel(first + ivec2(0, 1)), bloomTexel(first + 1), weight.x), weight.y);
}

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(picture)))) return;
  const vec2 uv = (vec2(pixel) + 0.5) / imageSize(picture);
  const vec2 fromCentre = (2 * uv - 1) * aspect();

  vec3 light = texelFetch(scene, pixel, 0).rgb + 0.035 * bloomAt(uv);
  light += kCoreColor * coreVisible * (exp(-4 * length(fromCentre)) + exp(-2 * length(fromCentre * vec2(1, 14))));
  light *= exposure / (1 + 0.2 * dot(fromCentre, fromCentre));
  const vec3 shown = 1 - exp(-1.5 * pow(light, vec3(1.3)));
  imageStore(picture, pixel, vec4(pow(shown, vec3(1 / 2.2)), 1));
}
