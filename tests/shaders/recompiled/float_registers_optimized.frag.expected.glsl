#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _118 = scale * vec2(0.999999523162841796875);
    vec2 _125 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _118) + min(max(phase * scale, _125), _118 - _125));
}

void main()
{
    vec2 _144 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _144;
    rs_pixelPhase = fract(_144);
    vec4 _13 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    vec2 _18 = intBitsToFloat(ivec2(_13.xy));
    color = texelFetch(source, ivec2(rs_hostTexel(vec2(floatBitsToInt(vec4(_18.x, intBitsToFloat(479 - floatBitsToInt(_18.y)), 0.0, 0.0).xy)), vec2(rs_pixelPhase.x, 1.0 - rs_pixelPhase.y), rs_table.renderScale[1].xy)), 0);
}

