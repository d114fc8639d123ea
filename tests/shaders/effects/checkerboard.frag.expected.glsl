#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_toCentre = vec2(0.0);

void main()
{
    vec2 _68 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _68;
    rs_toCentre = mix(vec2(0.5) - fract(_68), vec2(0.0), equal(rs_table.renderScale[0].xy, vec2(1.0)));
    float _16 = rs_fragCoord.x;
    float _19 = rs_fragCoord.y;
    color = vec4(float(mod((_16 + rs_toCentre.x) + (_19 + rs_toCentre.y), 2.0) < 0.5));
}

