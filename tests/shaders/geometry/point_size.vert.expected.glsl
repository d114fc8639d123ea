#version 450

layout(set = 3, binding = 0, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) in float size;

void main()
{
    gl_PointSize = size * rs_table.renderScale[0].xy.x;
}

