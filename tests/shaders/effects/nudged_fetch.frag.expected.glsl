#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_toCentre = vec2(0.0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _87 = scale * vec2(0.999999523162841796875);
    vec2 _95 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _87) + min(max(phase * scale, _95), _87 - _95));
}

void main()
{
    vec2 _114 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _114;
    rs_toCentre = mix(vec2(0.5) - fract(_114), vec2(0.0), equal(rs_table.renderScale[0].xy, vec2(1.0)));
    vec4 _18 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    vec2 _21 = vec2(0.25);
    vec2 _56 = vec2((_18.xy.x + rs_toCentre.x) + _21.x, (_18.xy.y + rs_toCentre.y) + _21.y);
    vec2 _65 = vec2((floor(_56) + vec2(0.5)) + ((_18.xy + _21) - _56));
    color = texelFetch(source, ivec2(rs_hostTexel(vec2(ivec2(_65)), vec2(fract(_65.x), fract(_65.y)), rs_table.renderScale[1].xy)), 0);
}

