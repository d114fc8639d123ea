#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    color = textureLod(source, rs_native.xy * rs_table.renderScale[1].xy, 0.0);
}

