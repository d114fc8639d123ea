#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _100 = scale * vec2(0.999999523162841796875);
    vec2 _106 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _100) + min(max(phase * scale, _106), _100 - _106));
}

vec4 rs_gatherAt(vec2 uv_1, vec2 texel, vec2 offset, vec2 phase, vec2 scale, vec2 texelSize)
{
    vec2 _91 = texel + offset;
    bvec2 _122 = equal(scale, vec2(1.0));
    return vec4(mix(((rs_hostTexel(_91, phase, scale) + vec2(1.0)) - offset) * texelSize, uv_1, _122), mix((rs_hostTexel(_91 + vec2(1.0), phase, scale) - offset) * texelSize, uv_1, _122));
}

void main()
{
    vec2 _71 = max(floor(rs_table.renderScale[1].zw), vec2(1.0));
    vec4 _126 = rs_gatherAt(uv, floor((uv * _71) - vec2(0.5)), vec2(0.0), vec2(0.5), rs_table.renderScale[1].xy, vec2(1.0) / (_71 * rs_table.renderScale[1].xy));
    vec4 _128 = textureGather(source, _126.xw);
    _128.y = textureGather(source, _126.zw).y;
    _128.z = textureGather(source, _126.zy).z;
    _128.w = textureGather(source, _126.xy).w;
    vec4 texels = _128;
    vec2 weight = fract((uv * 64.0) - vec2(0.5));
    color = vec4(mix(mix(texels.w, texels.z, weight.x), mix(texels.x, texels.y, weight.x), weight.y));
}

