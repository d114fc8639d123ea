#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

layout(set = 0, binding = 1, std430) buffer Results
{
    vec4 values[];
};

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

void main()
{
    values[gl_GlobalInvocationID.x] = texelFetch(source, ivec2(floor((vec2(ivec2(gl_GlobalInvocationID.xy)) + vec2(0.5)) * rs_table.renderScale[1].xy)), 0);
}

