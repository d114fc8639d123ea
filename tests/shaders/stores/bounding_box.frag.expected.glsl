#version 450

layout(set = 0, binding = 0, std430) buffer Box
{
    int left;
};

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

vec2 rs_fragCoord = vec2(0.0);

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    float rs_native = rs_fragCoord.x;
    int _24 = atomicMin(left, int(rs_native));
}

