#version 450

layout(set = 3, binding = 4, std140) uniform Grading
{
    vec4 tint;
};

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    float rs_native = rs_fragCoord.x;
    color = tint * rs_native;
}

