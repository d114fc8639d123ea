#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
vec2 rs_toCentre = vec2(0.0);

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
    rs_toCentre = mix(vec2(0.5) - fract(gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy))), vec2(0.0), equal(rs_table.renderScale[0].xy, vec2(1.0)));
    vec2 rs_hostPixels = rs_toCentre * rs_table.renderScale[0].xy;
    vec2 rs_shift = (dFdx(uv) * rs_hostPixels.x) + (dFdy(uv) * rs_hostPixels.y);
    vec2 rs_size = max(floor(rs_table.renderScale[1].zw), vec2(1.0));
    vec2 rs_moved = vec2(uv.x + rs_shift.x, uv.y + rs_shift.y);
    vec4 rs_corners = rs_gatherAt(rs_moved, floor(((rs_moved * rs_size) + vec2(0.001953125)) - vec2(0.5)), vec2(0.0), ((uv - rs_moved) * rs_size) + vec2(0.5), rs_table.renderScale[1].xy, vec2(1.0) / (rs_size * rs_table.renderScale[1].xy));
    vec4 _125 = textureGather(source, rs_corners.xw);
    _125.y = textureGather(source, rs_corners.zw).y;
    _125.z = textureGather(source, rs_corners.zy).z;
    _125.w = textureGather(source, rs_corners.xy).w;
    color = _125;
}

