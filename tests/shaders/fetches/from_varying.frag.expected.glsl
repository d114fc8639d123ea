#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 width = max(scale * vec2(0.999999523162841796875), floor(scale));
    vec2 margin = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

void main()
{
    ivec2 rs_nativeSize = mix(ivec2(rs_table.renderScale[1].zw), textureSize(source, 0), equal(rs_table.renderScale[1].xy, vec2(1.0)));
    vec2 _26 = uv * vec2(rs_nativeSize);
    color = texelFetch(source, ivec2(rs_hostTexel(vec2(ivec2(_26)), vec2(fract(_26.x), fract(_26.y)), rs_table.renderScale[1].xy)), 0);
}

