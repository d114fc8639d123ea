#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

vec2 rs_fragCoord = vec2(0.0);

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
}

