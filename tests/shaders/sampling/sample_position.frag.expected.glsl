#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

void main()
{
    vec2 rs_position = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_pixelPhase = fract(rs_position);
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    vec2 rs_native_1 = rs_pixelPhase;
    color = vec4(rs_native.xy - rs_native_1, 0.0, 1.0);
}

