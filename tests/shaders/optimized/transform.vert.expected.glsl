#version 450

layout(set = 0, binding = 0, std140) uniform Camera
{
    mat4 transform;
};

layout(set = 3, binding = 0, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) in vec4 position;

vec4 rs_toEdge(vec4 position_1)
{
    vec2 _51 = roundEven(rs_table.renderScale[0].zw);
    bvec2 _62 = equal(_51, vec2(0.0));
    bvec2 _63 = bvec2(all(equal(rs_table.renderScale[0].xy, vec2(1.0))));
    vec2 _65 = mix(vec2(1.0) / _51, vec2(0.0), bvec2(_62.x || _63.x, _62.y || _63.y));
    vec2 _74 = position_1.xy + (((rs_table.renderScale[0].zw - _51) * _65) * vec2(position_1.w * 2.0));
    bvec2 _82 = lessThan(abs(abs(_74) - vec2(1.0)), _65 * vec2(1.0099999904632568359375));
    bvec2 _84 = bvec2(position_1.w == 1.0);
    vec2 _86 = mix(_74, roundEven(_74), bvec2(_82.x && _84.x, _82.y && _84.y));
    return vec4(_86.x, _86.y, position_1.z, position_1.w);
}

void main()
{
    gl_Position = transform * position;
    gl_Position.y = -gl_Position.y;
    gl_Position = rs_toEdge(gl_Position);
}

