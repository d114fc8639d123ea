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
    vec2 size = roundEven(rs_table.renderScale[0].zw);
    vec2 halfPixel = mix(mix(vec2(1.0) / size, vec2(0.0), equal(size, vec2(0.0))), vec2(0.0), bvec2(all(equal(rs_table.renderScale[0].xy, vec2(1.0)))));
    vec2 xy = position_1.xy + (((rs_table.renderScale[0].zw - size) * halfPixel) * (position_1.w * 2.0));
    return vec4(mix(xy, mix(xy, roundEven(xy), lessThan(abs(abs(xy) - vec2(1.0)), halfPixel * vec2(1.0099999904632568359375))), bvec2(position_1.w == 1.0)), position_1.zw);
}

void main()
{
    gl_Position = transform * position;
    gl_Position.y = -gl_Position.y;
    gl_Position = rs_toEdge(gl_Position);
}

