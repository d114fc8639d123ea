#version 450

layout(binding = 4, std140) uniform Grading
{
    vec4 tint;
};

layout(binding = 20, std140) uniform RenderScaleTableFrag
{
    vec4 renderScale[3];
} tableFrag;

struct Push
{
    float strength;
};

uniform Push push;

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D bloom;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);
ivec2 rs_hostPixel = ivec2(0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _175 = scale * vec2(0.999999523162841796875);
    vec2 _179 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _175) + min(max(phase * scale, _179), _175 - _179));
}

vec2 rs_copyAt(vec2 uv_1, ivec2 size, vec4 entry)
{
    vec2 _92 = vec2(size) / entry.xy;
    vec2 _100 = dFdx(uv_1) * vec2(tableFrag.renderScale[0].xy.x);
    vec2 _104 = dFdy(uv_1) * vec2(tableFrag.renderScale[0].xy.y);
    vec2 _136 = vec2(0.5) - rs_pixelPhase;
    vec2 _144 = (uv_1 + (_100 * vec2(_136.x))) + (_104 * vec2(_136.y));
    vec2 _147 = fract(_144 * _92) - vec2(0.5);
    return mix(uv_1, mix(mix(uv_1, uv_1 - (_147 / _92), lessThan(abs(_147), vec2(0.49500000476837158203125))), _144, equal(entry.xy, vec2(1.0))), bvec2(all(lessThan(abs(((abs(_100) + abs(_104)) * _92) - vec2(1.0)), vec2(min(max(tableFrag.renderScale[0].xy.x, tableFrag.renderScale[0].xy.y) - 1.0, 0.0199999995529651641845703125) - (fract(entry.z) * 128.0))))));
}

vec4 glow(vec2 at)
{
    return texture(bloom, rs_copyAt(at, textureSize(bloom, 0), tableFrag.renderScale[1])) * push.strength;
}

void main()
{
    vec2 _206 = gl_FragCoord.xy / max(tableFrag.renderScale[0].xy * vec2(0.999999523162841796875), floor(tableFrag.renderScale[0].xy));
    rs_fragCoord = _206;
    rs_pixelPhase = fract(_206);
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    vec4 _44 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    vec2 param = uv;
    color = (texelFetch(scene, mix(ivec2(rs_hostTexel(vec2(ivec2(_44.xy)), rs_pixelPhase, tableFrag.renderScale[2].xy)), rs_hostPixel, equal(tableFrag.renderScale[2].xy, tableFrag.renderScale[0].xy)), 0) * tint) + glow(param);
}

