#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(push_constant, std430) uniform Push
{
    vec2 texel;
} push;

layout(set = 0, binding = 0) uniform sampler2D scene;
layout(set = 0, binding = 1) uniform sampler2D glow;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);
ivec2 rs_hostPixel = ivec2(0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _84 = scale * vec2(0.999999523162841796875);
    vec2 _92 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _84) + min(max(phase * scale, _92), _84 - _92));
}

void main()
{
    vec2 _120 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _120;
    rs_pixelPhase = fract(_120);
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    vec4 _18 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    color = texelFetch(scene, mix(ivec2(rs_hostTexel(vec2(ivec2(_18.xy)), rs_pixelPhase, rs_table.renderScale[1].xy)), rs_hostPixel, equal(rs_table.renderScale[1].xy, rs_table.renderScale[0].xy)), 0) + ((texture(glow, uv - push.texel) + texture(glow, uv + push.texel)) / vec4(2.0));
}

