#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
vec2 rs_fragCoord = vec2(0.0);
ivec2 rs_hostPixel = ivec2(0);

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    float rs_native = rs_fragCoord.x;
    color = vec4(uv.x + (dFdx(uv.x) * (0.5 - float((int(rs_native) + ((rs_hostPixel - ivec2(rs_fragCoord)).x * 1)) & 1))));
}

