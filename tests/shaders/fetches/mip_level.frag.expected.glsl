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
    vec2 _119 = scale * vec2(0.999999523162841796875);
    vec2 _125 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _119) + min(max(phase * scale, _125), _119 - _125));
}

void main()
{
    vec2 _144 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _144;
    rs_pixelPhase = fract(_144);
    vec4 _18 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    ivec2 _22 = ivec2(_18.xy);
    ivec2 _30 = ivec2(push.level);
    ivec2 _31 = _22 >> _30;
    int _83 = 1 << _30.x;
    float _86 = float(_83);
    int _98 = 1 << _30.y;
    float _101 = float(_98);
    color = texelFetch(source, ivec2(rs_hostTexel(vec2(_31), vec2((float(_22.x - (_31.x * _83)) / _86) + (rs_pixelPhase.x / _86), (float(_22.y - (_31.y * _98)) / _101) + (rs_pixelPhase.y / _101)), rs_levelScale(rs_table.renderScale[1], push.level))), push.level);
}

