#version 450

layout(push_constant, std430) uniform RenderScaleTable
{
    layout(offset = 32) vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);
ivec2 rs_hostPixel = ivec2(0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _60 = scale * vec2(0.999999523162841796875);
    vec2 _68 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _60) + min(max(phase * scale, _68), _60 - _68));
}

void main()
{
    vec2 _96 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _96;
    rs_pixelPhase = fract(_96);
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    vec4 _18 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    color = texelFetch(source, mix(ivec2(rs_hostTexel(vec2(ivec2(_18.xy)), rs_pixelPhase, rs_table.renderScale[1].xy)), rs_hostPixel, equal(rs_table.renderScale[1].xy, rs_table.renderScale[0].xy)), 0);
}

