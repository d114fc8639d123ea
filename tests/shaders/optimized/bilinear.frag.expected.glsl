#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    vec2 _17 = uv - vec2(0.5);
    ivec2 _19 = ivec2(floor(_17));
    color = mix(texelFetch(source, ivec2(floor((vec2(_19) + vec2(0.5)) * rs_table.renderScale[1].xy)), 0), texelFetch(source, ivec2(floor((vec2(_19 + ivec2(1, 0)) + vec2(0.5)) * rs_table.renderScale[1].xy)), 0), vec4(fract(_17).x));
}

