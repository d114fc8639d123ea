#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D scene;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _79 = scale * vec2(0.999999523162841796875);
    vec2 _86 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _79) + min(max(phase * scale, _86), _79 - _86));
}

void main()
{
    vec2 _105 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _105;
    rs_pixelPhase = fract(_105);
    vec4 _15 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    ivec2 pixel = ivec2(_15.xy);
    color = texelFetch(scene, ivec2(rs_hostTexel(vec2(ivec2(319 - pixel.x, pixel.y)), vec2(1.0 - rs_pixelPhase.x, rs_pixelPhase.y), rs_table.renderScale[1].xy)), 0);
}

