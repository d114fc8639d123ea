#version 450

layout(set = 0, binding = 4, std140) uniform Grading
{
    vec4 tint;
};

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(push_constant, std430) uniform Push
{
    float strength;
} push;

layout(set = 1, binding = 0) uniform texture2D bloom;
layout(set = 1, binding = 1) uniform sampler smoothly;
layout(set = 0, binding = 0) uniform sampler2D scene;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

vec4 rs_entry(int slot)
{
    return rs_table.renderScale[slot];
}

ivec2 rs_hostTexel(ivec2 texel, vec2 phase, vec2 scale)
{
    return ivec2(floor((vec2(texel) * scale) + clamp(phase * scale, vec2(0.0078125), scale - vec2(0.0078125))));
}

vec4 glow(vec2 at)
{
    return texture(sampler2D(bloom, smoothly), at) * push.strength;
}

void main()
{
    vec2 _112 = gl_FragCoord.xy / rs_entry(0).xy;
    rs_fragCoord = _112;
    rs_pixelPhase = _112 - vec2(ivec2(_112));
    vec4 _44 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    vec2 param = uv;
    color = (texelFetch(scene, rs_hostTexel(ivec2(_44.xy), rs_pixelPhase, rs_entry(1).xy), 0) * tint) + glow(param);
}

