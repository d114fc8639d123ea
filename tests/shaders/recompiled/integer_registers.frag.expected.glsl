#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
ivec4 r[2];

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 width = max(scale * vec2(0.999999523162841796875), floor(scale));
    vec2 margin = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

void main()
{
    ivec2 _20 = floatBitsToInt(uv);
    r[0].x = _20.x;
    r[0].y = _20.y;
    ivec4 _31 = r[0];
    ivec2 _36 = floatBitsToInt(intBitsToFloat(_31.xy) * 256.0);
    r[1].x = _36.x;
    r[1].y = _36.y;
    ivec4 _42 = r[1];
    vec2 _44 = intBitsToFloat(_42.xy);
    ivec2 _45 = ivec2(_44);
    r[1].x = _45.x;
    r[1].y = _45.y;
    color = texelFetch(source, ivec2(rs_hostTexel(vec2(r[1].xy), vec2(fract(_44.x), fract(_44.y)), rs_table.renderScale[1].xy)), 0);
}

