#version 450

layout(set = 0, binding = 0) uniform sampler2D scene;
layout(set = 1, binding = 0) uniform texture2D bloom;
layout(set = 1, binding = 1) uniform sampler smoothly;
layout(set = 0, binding = 4) uniform Grading { vec4 tint; };
layout(push_constant) uniform Push { float strength; } push;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 glow(vec2 at) { return texture(sampler2D(bloom, smoothly), at) * push.strength; }

void main() { color = texelFetch(scene, ivec2(gl_FragCoord.xy), 0) * tint + glow(uv); }
