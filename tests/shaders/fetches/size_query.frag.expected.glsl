#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;

void main()
{
    ivec2 rs_nativeSize = mix(ivec2(rs_table.renderScale[1].zw), textureSize(source, 0), equal(rs_table.renderScale[1].xy, vec2(1.0)));
    color = vec4(vec2(rs_nativeSize), 0.0, 1.0);
}

