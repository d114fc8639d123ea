#version 450

layout(set = 3, binding = 0, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

void main()
{
    gl_Position = texelFetch(source, ivec2(floor((vec2(ivec2(gl_VertexIndex, 0)) + vec2(0.5)) * rs_table.renderScale[1].xy)), 0);
}

