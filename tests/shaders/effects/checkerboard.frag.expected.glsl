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
    vec2 rs_position = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_toCentre = mix(vec2(0.5) - fract(rs_position), vec2(0.0), equal(rs_table.renderScale[0].xy, vec2(1.0)));
    float rs_native = rs_fragCoord.x;
    float rs_native_1 = rs_fragCoord.y;
    color = vec4(float(mod(all(equal(rs_table.renderScale[0].xy, vec2(1.0))) ? (rs_native + rs_native_1) : ((rs_native + rs_toCentre.x) + (rs_native_1 + rs_toCentre.y)), 2.0) < 0.5));
}

