#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_copyAt(vec2 uv_1, ivec2 size, vec4 entry)
{
    vec2 _43 = vec2(size) / entry.xy;
    vec2 _51 = dFdx(uv_1) * vec2(rs_table.renderScale[0].xy.x);
    vec2 _55 = dFdy(uv_1) * vec2(rs_table.renderScale[0].xy.y);
    vec2 _88 = vec2(0.5) - rs_pixelPhase;
    vec2 _96 = (uv_1 + (_51 * vec2(_88.x))) + (_55 * vec2(_88.y));
    vec2 _99 = fract(_96 * _43) - vec2(0.5);
    return mix(uv_1, mix(mix(uv_1, uv_1 - (_99 / _43), lessThan(abs(_99), vec2(0.49500000476837158203125))), _96, equal(entry.xy, vec2(1.0))), bvec2(all(lessThan(abs(((abs(_51) + abs(_55)) * _43) - vec2(1.0)), vec2(min(max(rs_table.renderScale[0].xy.x, rs_table.renderScale[0].xy.y) - 1.0, 0.0199999995529651641845703125) - (fract(entry.z) * 128.0))))));
}

void main()
{
    rs_pixelPhase = fract(gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy)));
    color = texture(source, rs_copyAt(uv, textureSize(source, 0), rs_table.renderScale[1]));
}

