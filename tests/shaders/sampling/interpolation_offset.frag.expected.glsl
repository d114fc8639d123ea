#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;

void main()
{
    vec2 _38 = vec2(0.25, 0.0) * (rs_table.renderScale[0].xy - vec2(1.0));
    vec2 _16 = (interpolateAtOffset(uv, vec2(0.25, 0.0)) + (dFdx(uv) * _38.x)) + (dFdy(uv) * _38.y);
    color = vec4(_16, 0.0, 1.0);
}

