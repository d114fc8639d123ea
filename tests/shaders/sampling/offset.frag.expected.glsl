#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;

vec2 rs_levelScale(vec4 entry, int level)
{
    return max(vec2(ivec2((entry.xy * entry.zw) + vec2(0.5)) >> ivec2(level)), vec2(1.0)) / max(vec2(ivec2(entry.zw) >> ivec2(level)), vec2(1.0));
}

void main()
{
    int _40 = int(textureQueryLod(source, uv).x + 0.5);
    vec2 _75 = vec2(ivec2(1, -2));
    color = textureOffset(source, uv + (_75 * ((vec2(1.0) - (vec2(1.0) / rs_levelScale(rs_table.renderScale[1], _40))) / max(vec2(ivec2(rs_table.renderScale[1].zw) >> ivec2(_40)), vec2(1.0)))), ivec2(1, -2));
}

