#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[3];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform sampler2D mask;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);
ivec2 rs_hostPixel = ivec2(0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _103 = scale * vec2(0.999999523162841796875);
    vec2 _110 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _103) + min(max(phase * scale, _110), _103 - _110));
}

void main()
{
    vec2 _146 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _146;
    rs_pixelPhase = fract(_146);
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    vec4 _30 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    ivec2 _32 = ivec2(_30.xy);
    color = texelFetch(source, ivec2(rs_hostTexel(vec2(ivec2(63) - _32), vec2(1.0 - rs_pixelPhase.x, 1.0 - rs_pixelPhase.y), rs_table.renderScale[1].xy)), 0) * texelFetch(mask, mix(ivec2(rs_hostTexel(vec2(_32), rs_pixelPhase, rs_table.renderScale[2].xy)), rs_hostPixel, equal(rs_table.renderScale[2].xy, rs_table.renderScale[0].xy)), 0);
}

