#version 450

layout(set = 3, binding = 0, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) in vec4 position;

vec4 rs_toEdge(vec4 position_1)
{
    vec2 _43 = roundEven(rs_table.renderScale[0].zw);
    bvec2 _54 = equal(_43, vec2(0.0));
    bvec2 _55 = bvec2(all(equal(rs_table.renderScale[0].xy, vec2(1.0))));
    vec2 _57 = mix(vec2(1.0) / _43, vec2(0.0), bvec2(_54.x || _55.x, _54.y || _55.y));
    vec2 _66 = position_1.xy + (((rs_table.renderScale[0].zw - _43) * _57) * vec2(position_1.w * 2.0));
    bvec2 _74 = lessThan(abs(abs(_66) - vec2(1.0)), _57 * vec2(1.0099999904632568359375));
    bvec2 _76 = bvec2(position_1.w == 1.0);
    vec2 _78 = mix(_66, roundEven(_66), bvec2(_74.x && _76.x, _74.y && _76.y));
    return vec4(_78.x, _78.y, position_1.z, position_1.w);
}

void main()
{
    gl_Position = position;
    gl_PointSize = 1.0;
    gl_Position = rs_toEdge(gl_Position);
}

