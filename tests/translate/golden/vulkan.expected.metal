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
    float4 renderScale[2];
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
float4 rs_entry(int slot, constant RenderScaleTable& rs_table)
{
    return rs_table.renderScale[slot];
}

static inline __attribute__((always_inline))
int2 rs_hostTexel(int2 texel, float2 phase, float2 scale)
{
    return int2(floor((float2(texel) * scale) + fast::clamp(phase * scale, float2(0.0078125), scale - float2(0.0078125))));
}

static inline __attribute__((always_inline))
float4 glow(thread const float2& at, texture2d<float> bloom, sampler smoothly, constant Push& push)
{
    return bloom.sample(smoothly, at) * push.strength;
}

fragment main0_out main0(main0_in in [[stage_in]], constant Push& push [[buffer(0)]], constant Grading& grading [[buffer(1)]], constant RenderScaleTable& rs_table [[buffer(2)]], texture2d<float> bloom [[texture(0)]], texture2d<float> scene [[texture(1)]], sampler smoothly [[sampler(0)]], sampler sceneSmplr [[sampler(1)]], float4 gl_FragCoord [[position]])
{
    main0_out out = {};
    float2 rs_fragCoord = float2(0.0);
    float2 rs_pixelPhase = float2(0.5);
    float2 _112 = gl_FragCoord.xy / rs_entry(0, rs_table).xy;
    rs_fragCoord = _112;
    rs_pixelPhase = _112 - float2(int2(_112));
    float4 _44 = float4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    float2 param = in.uv;
    out.color = (scene.read(uint2(rs_hostTexel(int2(_44.xy), rs_pixelPhase, rs_entry(1, rs_table).xy)), 0) * grading.tint) + glow(param, bloom, smoothly, push);
    return out;
}

