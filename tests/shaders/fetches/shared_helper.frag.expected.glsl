#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[6];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D scene;
layout(set = 0, binding = 1) uniform sampler2D bloom;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
int rs_slot = -1073741824;
float rs_phase = 0.5;
float rs_phase_1 = 0.5;
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 width = max(scale * vec2(0.999999523162841796875), floor(scale));
    vec2 margin = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

vec4 read(sampler2D image, ivec2 at)
{
    return texelFetch(image, ivec2(rs_hostTexel(vec2(at), vec2(rs_phase, rs_phase_1), rs_table.renderScale[rs_slot].xy)), 0);
}

void main()
{
    vec2 rs_position = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_pixelPhase = fract(rs_position);
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    ivec2 pixel = ivec2(rs_native.xy);
    rs_slot = 5;
    rs_phase_1 = 1.0 - rs_pixelPhase.y;
    rs_phase = 1.0 - rs_pixelPhase.x;
    vec4 _39 = read(scene, ivec2(63) - pixel);
    ivec2 _43 = ivec2(1);
    ivec2 _44 = pixel >> _43;
    int _117 = 1 << _43.y;
    float _120 = float(_117);
    int _131 = 1 << _43.x;
    float _134 = float(_131);
    rs_slot = 4;
    rs_phase_1 = (float(pixel.y - (_44.y * _117)) / _120) + (rs_pixelPhase.y / _120);
    rs_phase = (float(pixel.x - (_44.x * _131)) / _134) + (rs_pixelPhase.x / _134);
    color = _39 + read(bloom, _44);
}

