#version 450

layout(set = 3, binding = 0, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) in vec4 position;

vec4 rs_toEdge(vec4 position_1)
{
    vec2 _39 = roundEven(rs_table.renderScale[0].zw);
    bvec2 _50 = equal(_39, vec2(0.0));
    bvec2 _51 = bvec2(all(equal(rs_table.renderScale[0].xy, vec2(1.0))));
    vec2 _53 = mix(vec2(1.0) / _39, vec2(0.0), bvec2(_50.x || _51.x, _50.y || _51.y));
    vec2 _62 = position_1.xy + (((rs_table.renderScale[0].zw - _39) * _53) * vec2(position_1.w * 2.0));
    bvec2 _70 = lessThan(abs(abs(_62) - vec2(1.0)), _53 * vec2(1.0099999904632568359375));
    bvec2 _72 = bvec2(position_1.w == 1.0);
    vec2 _74 = mix(_62, roundEven(_62), bvec2(_70.x && _72.x, _70.y && _72.y));
    return vec4(_74.x, _74.y, position_1.z, position_1.w);
}

void main()
{
    gl_Position = position;
    gl_Position = rs_toEdge(gl_Position);
}

