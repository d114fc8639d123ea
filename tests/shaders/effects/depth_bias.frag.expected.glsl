#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

void main()
{
    float _19 = (fwidth(gl_FragCoord.z) * rs_table.renderScale[0].xy.x) + (abs(dFdy(gl_FragCoord.z)) * (rs_table.renderScale[0].xy.y - rs_table.renderScale[0].xy.x));
    gl_FragDepth = gl_FragCoord.z + _19;
}

