#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
vec4 r0;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_levelScale(vec4 entry, int level)
{
    return max(vec2(ivec2((entry.xy * entry.zw) + vec2(0.5)) >> ivec2(level)), vec2(1.0)) / max(vec2(ivec2(entry.zw) >> ivec2(level)), vec2(1.0));
}

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _120 = scale * vec2(0.999999523162841796875);
    vec2 _126 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _120) + min(max(phase * scale, _126), _120 - _126));
}

void main()
{
    vec2 _145 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _145;
    rs_pixelPhase = fract(_145);
    vec4 _13 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    vec2 _18 = intBitsToFloat(ivec2(_13.xy));
    r0.x = _18.x;
    r0.y = _18.y;
    r0.y = intBitsToFloat(479 - floatBitsToInt(r0.y));
    vec2 _36 = intBitsToFloat(ivec2(0));
    r0.z = _36.x;
    r0.w = _36.y;
    int _53 = floatBitsToInt(r0.w);
    r0 = texelFetch(source, ivec2(rs_hostTexel(vec2(floatBitsToInt(r0.xy)), vec2(rs_pixelPhase.x, 1.0 - rs_pixelPhase.y), rs_levelScale(rs_table.renderScale[1], _53))), _53);
    color = r0;
}

