#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(push_constant, std430) uniform Push
{
    int level;
} push;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_levelScale(vec4 entry, int level)
{
    return max(vec2(ivec2((entry.xy * entry.zw) + vec2(0.5)) >> ivec2(level)), vec2(1.0)) / max(vec2(ivec2(entry.zw) >> ivec2(level)), vec2(1.0));
}

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 width = max(scale * vec2(0.999999523162841796875), floor(scale));
    vec2 margin = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

void main()
{
    vec2 rs_position = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_pixelPhase = fract(rs_position);
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    ivec2 _22 = ivec2(rs_native.xy);
    ivec2 _30 = ivec2(push.level);
    ivec2 _31 = _22 >> _30;
    int _84 = 1 << _30.x;
    float _87 = float(_84);
    int _99 = 1 << _30.y;
    float _102 = float(_99);
    color = texelFetch(source, ivec2(rs_hostTexel(vec2(_31), vec2((float(_22.x - (_31.x * _84)) / _87) + (rs_pixelPhase.x / _87), (float(_22.y - (_31.y * _99)) / _102) + (rs_pixelPhase.y / _102)), rs_levelScale(rs_table.renderScale[1], push.level))), push.level);
}

