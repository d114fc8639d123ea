#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform texture2D t0;
layout(set = 0, binding = 1) uniform sampler s0;

layout(location = 0) out vec4 color;
vec4 r0;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_copyAt(vec2 uv, ivec2 size, vec4 entry)
{
    vec2 _87 = vec2(size) / entry.xy;
    vec2 _95 = dFdx(uv) * vec2(rs_table.renderScale[0].xy.x);
    vec2 _99 = dFdy(uv) * vec2(rs_table.renderScale[0].xy.y);
    vec2 _131 = vec2(0.5) - rs_pixelPhase;
    vec2 _139 = (uv + (_95 * vec2(_131.x))) + (_99 * vec2(_131.y));
    vec2 _142 = fract(_139 * _87) - vec2(0.5);
    return mix(uv, mix(mix(uv, uv - (_142 / _87), lessThan(abs(_142), vec2(0.49500000476837158203125))), _139, equal(entry.xy, vec2(1.0))), bvec2(all(lessThan(abs(((abs(_95) + abs(_99)) * _87) - vec2(1.0)), vec2(min(max(rs_table.renderScale[0].xy.x, rs_table.renderScale[0].xy.y) - 1.0, 0.0199999995529651641845703125) - (fract(entry.z) * 128.0))))));
}

void main()
{
    vec2 _171 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _171;
    rs_pixelPhase = fract(_171);
    ivec2 _24 = mix(ivec2(rs_table.renderScale[1].zw), textureSize(sampler2D(t0, s0), 0), equal(rs_table.renderScale[1].xy, vec2(1.0)));
    vec2 _29 = uintBitsToFloat(uvec2(_24));
    r0.x = _29.x;
    r0.y = _29.y;
    vec4 _39 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    vec4 _41 = r0;
    vec2 _45 = _39.xy / vec2(floatBitsToUint(_41.xy));
    r0.x = _45.x;
    r0.y = _45.y;
    color = textureLod(sampler2D(t0, s0), rs_copyAt(r0.xy, textureSize(sampler2D(t0, s0), 0), rs_table.renderScale[1]), 0.0);
}

