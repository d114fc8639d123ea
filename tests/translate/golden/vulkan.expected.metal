#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Push
{
    float strength;
};

struct Grading
{
    float4 tint;
};

struct RenderScaleTable
{
    float4 renderScale[3];
};

struct main0_out
{
    float4 color [[color(0)]];
};

struct main0_in
{
    float2 uv [[user(locn0)]];
};

static inline __attribute__((always_inline))
float2 rs_hostTexel(float2 texel, float2 phase, float2 scale)
{
    float2 _175 = scale * float2(0.999999523162841796875);
    float2 _179 = select(float2(0.5), float2(0.0078125), scale < float2(1.0));
    return floor((texel * _175) + fast::min(fast::max(phase * scale, _179), _175 - _179));
}

static inline __attribute__((always_inline))
float2 rs_copyAt(float2 uv, int2 size, float4 entry, constant RenderScaleTable& rs_table, thread float2& rs_pixelPhase)
{
    float2 _92 = float2(size) / entry.xy;
    float2 _100 = dfdx(uv) * float2(rs_table.renderScale[0].xy.x);
    float2 _104 = dfdy(uv) * float2(rs_table.renderScale[0].xy.y);
    float2 _136 = float2(0.5) - rs_pixelPhase;
    float2 _144 = (uv + (_100 * float2(_136.x))) + (_104 * float2(_136.y));
    float2 _147 = fract(_144 * _92) - float2(0.5);
    return select(uv, select(select(uv, uv - (_147 / _92), abs(_147) < float2(0.49500000476837158203125)), _144, entry.xy == float2(1.0)), bool2(all(abs(((abs(_100) + abs(_104)) * _92) - float2(1.0)) < float2(fast::min(fast::max(rs_table.renderScale[0].xy.x, rs_table.renderScale[0].xy.y) - 1.0, 0.0199999995529651641845703125) - (fract(entry.z) * 128.0)))));
}

static inline __attribute__((always_inline))
float4 glow(thread const float2& at, texture2d<float> bloom, sampler smoothly, constant Push& push, constant RenderScaleTable& rs_table, thread float2& rs_pixelPhase)
{
    return bloom.sample(smoothly, rs_copyAt(at, int2(bloom.get_width(), bloom.get_height()), rs_table.renderScale[1], rs_table, rs_pixelPhase)) * push.strength;
}

fragment main0_out main0(main0_in in [[stage_in]], constant Push& push [[buffer(0)]], constant Grading& grading [[buffer(1)]], constant RenderScaleTable& rs_table [[buffer(2)]], texture2d<float> bloom [[texture(0)]], texture2d<float> scene [[texture(1)]], sampler smoothly [[sampler(0)]], sampler sceneSmplr [[sampler(1)]], float4 gl_FragCoord [[position]])
{
    main0_out out = {};
    float2 rs_fragCoord = float2(0.0);
    float2 rs_pixelPhase = float2(0.5);
    int2 rs_hostPixel = int2(0);
    float2 _206 = gl_FragCoord.xy / fast::max(rs_table.renderScale[0].xy * float2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _206;
    rs_pixelPhase = fract(_206);
    rs_hostPixel = int2(gl_FragCoord.xy);
    float4 _44 = float4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    float2 param = in.uv;
    out.color = (scene.read(uint2(select(int2(rs_hostTexel(float2(int2(_44.xy)), rs_pixelPhase, rs_table.renderScale[2].xy)), rs_hostPixel, rs_table.renderScale[2].xy == rs_table.renderScale[0].xy)), 0) * grading.tint) + glow(param, bloom, smoothly, push, rs_table, rs_pixelPhase);
    return out;
}

