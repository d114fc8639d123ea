#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform sampler2D other;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
int rs_slot = -1073741824;

vec4 read(sampler2D image, vec2 at)
{
    return textureLod(image, at * mix(rs_table.renderScale[max(rs_slot, 0)], vec4(1.0, 1.0, 0.0, 0.0), bvec4(rs_slot < 0)).xy, 0.0);
}

void main()
{
    vec2 param = uv * 64.0;
    rs_slot = -1073741824;
    vec4 _33 = read(source, param);
    vec2 param_1 = uv;
    rs_slot = -1073741824;
    color = _33 + read(other, param_1);
}

