#version 450
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler3D volume;
layout(binding = 2) uniform samplerCube sky;
layout(binding = 3) uniform sampler2DArray layers;
layout(binding = 4) uniform sampler2DShadow shadow;
layout(binding = 5) uniform usampler2D counts;
layout(binding = 6) uniform samplerBuffer list;
layout(set = 2, binding = 0) uniform texture2D several[3];
layout(set = 2, binding = 1) uniform sampler plain;
layout(set = 2, binding = 2, input_attachment_index = 1) uniform subpassInput before;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 2) out uvec2 count;
void main() {
  const ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = texture(line, uv.x) + texture(volume, uv.xyx) + texture(sky, vec3(uv, 2)) + texelFetch(list, pixel.x) +
          texelFetch(layers, ivec3(pixel / 2, 0), 1) + texture(shadow, vec3(uv, 0.5)) +
          texture(sampler2D(several[2], plain), uv) + subpassLoad(before);
  count = texelFetch(counts, pixel, 0).xy;
  gl_FragDepth = color.x / 8;
}
