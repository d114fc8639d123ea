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
    vec2 _90 = scale * vec2(0.999999523162841796875);
    vec2 _98 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _90) + min(max(phase * scale, _98), _90 - _98));
}

void main()
{
    vec2 _117 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _117;
    rs_pixelPhase = fract(_117);
    vec4 _18 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    ivec2 _22 = ivec2(_18.xy);
    ivec2 _24 = ivec2(2);
    ivec2 _25 = _22 / _24;
    int _51 = _24.x;
    float _54 = float(_51);
    int _68 = _24.y;
    float _71 = float(_68);
    color = texelFetch(source, ivec2(rs_hostTexel(vec2(_25), vec2(fract(float(_22.x - (_25.x * _51)) / _54) + (rs_pixelPhase.x / _54), fract(float(_22.y - (_25.y * _68)) / _71) + (rs_pixelPhase.y / _71)), rs_table.renderScale[1].xy)), 0);
}

