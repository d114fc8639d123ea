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
    vec2 _97 = scale * vec2(0.999999523162841796875);
    vec2 _103 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _97) + min(max(phase * scale, _103), _97 - _103));
}

vec4 rs_gatherAt(vec2 uv_1, vec2 texel, vec2 offset, vec2 phase, vec2 scale, vec2 texelSize)
{
    vec2 _88 = texel + offset;
    bvec2 _119 = equal(scale, vec2(1.0));
    return vec4(mix(((rs_hostTexel(_88, phase, scale) + vec2(1.0)) - offset) * texelSize, uv_1, _119), mix((rs_hostTexel(_88 + vec2(1.0), phase, scale) - offset) * texelSize, uv_1, _119));
}

void main()
{
    rs_toCentre = mix(vec2(0.5) - fract(gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy))), vec2(0.0), equal(rs_table.renderScale[0].xy, vec2(1.0)));
    vec2 _53 = rs_toCentre * rs_table.renderScale[0].xy;
    vec2 _60 = (dFdx(uv) * vec2(_53.x)) + (dFdy(uv) * vec2(_53.y));
    vec2 _37 = max(floor(rs_table.renderScale[1].zw), vec2(1.0));
    vec2 _67 = vec2(uv.x + _60.x, uv.y + _60.y);
    vec4 _123 = rs_gatherAt(_67, floor(((_67 * _37) + vec2(0.001953125)) - vec2(0.5)), vec2(0.0), ((uv - _67) * _37) + vec2(0.5), rs_table.renderScale[1].xy, vec2(1.0) / (_37 * rs_table.renderScale[1].xy));
    vec4 _125 = textureGather(source, _123.xw);
    _125.y = textureGather(source, _123.zw).y;
    _125.z = textureGather(source, _123.zy).z;
    _125.w = textureGather(source, _123.xy).w;
    color = _125;
}

