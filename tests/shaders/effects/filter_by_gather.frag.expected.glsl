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
    vec2 width = max(scale * vec2(0.999999523162841796875), floor(scale));
    vec2 margin = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

vec4 rs_gatherAt(vec2 uv_1, vec2 texel, vec2 offset, vec2 phase, vec2 scale, vec2 texelSize)
{
    vec2 corner = texel + offset;
    bvec2 isNative = equal(scale, vec2(1.0));
    return vec4(mix(((rs_hostTexel(corner, phase, scale) + vec2(1.0)) - offset) * texelSize, uv_1, isNative), mix((rs_hostTexel(corner + vec2(1.0), phase, scale) - offset) * texelSize, uv_1, isNative));
}

void main()
{
    vec2 rs_size = max(floor(rs_table.renderScale[1].zw), vec2(1.0));
    vec4 rs_corners = rs_gatherAt(uv, floor((uv * rs_size) - vec2(0.5)), vec2(0.0), vec2(0.5), rs_table.renderScale[1].xy, vec2(1.0) / (rs_size * rs_table.renderScale[1].xy));
    vec4 _130 = textureGather(source, rs_corners.xw);
    _130.y = textureGather(source, rs_corners.zw).y;
    _130.z = textureGather(source, rs_corners.zy).z;
    _130.w = textureGather(source, rs_corners.xy).w;
    vec4 texels = _130;
    vec2 weight = fract((uv * 64.0) - vec2(0.5));
    color = vec4(mix(mix(texels.w, texels.z, weight.x), mix(texels.x, texels.y, weight.x), weight.y));
}

