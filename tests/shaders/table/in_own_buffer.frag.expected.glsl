#version 450

layout(set = 0, binding = 1, std140) uniform Parameters
{
    layout(offset = 0) vec2 centre;
    layout(offset = 64) vec4 renderScale[2];
};

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;

vec4 rs_entry(int slot)
{
    return renderScale[slot];
}

void main()
{
    vec4 _41 = rs_entry(1);
    vec2 _51 = vec2(ivec2(1, -2));
    color = textureLodOffset(source, centre + (_51 * ((vec2(1.0) - (vec2(1.0) / _41.xy)) / max(floor(_41.zw), vec2(1.0)))), 0.0, ivec2(1, -2));
}

