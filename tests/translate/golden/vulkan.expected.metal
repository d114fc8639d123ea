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
    float2 width = fast::max(scale * float2(0.999999523162841796875), floor(scale));
    float2 margin = select(float2(0.5), float2(0.0078125), scale < float2(1.0));
    return floor((texel * width) + fast::min(fast::max(phase * scale, margin), width - margin));
}

static inline __attribute__((always_inline))
int2 rs_ownTexel(int2 pixel, float2 scale, constant RenderScaleTable& rs_table, thread int2& rs_hostPixel, thread float2& rs_pixelPhase)
{
    int2 result;
    if (all(scale == rs_table.renderScale[0].xy) && ((-1) < rs_hostPixel.x))
    {
        result = rs_hostPixel;
    }
    else
    {
        result = int2(rs_hostTexel(float2(pixel), rs_pixelPhase, scale));
    }
    return result;
}

static inline __attribute__((always_inline))
float2 rs_copyAt(float2 uv, int2 size, float4 entry, constant RenderScaleTable& rs_table, thread int2& rs_hostPixel, thread float2& rs_pixelPhase)
{
    float2 alongX = dfdx(uv);
    float2 alongY = dfdy(uv);
    float tolerance = fast::min(fast::max(rs_table.renderScale[0].xy.x, rs_table.renderScale[0].xy.y) - 1.0, 0.0199999995529651641845703125) - (fract(entry.z) * 128.0);
    float2 result;
    if ((tolerance < 9.9999999747524270787835121154785e-07) && ((-1) < rs_hostPixel.x))
    {
        result = uv;
    }
    else
    {
        float2 texels = float2(size) / entry.xy;
        float2 across = alongX * rs_table.renderScale[0].xy.x;
        float2 down = alongY * rs_table.renderScale[0].xy.y;
        float2 toCentre = float2(0.5) - rs_pixelPhase;
        float2 centre = (uv + (across * toCentre.x)) + (down * toCentre.y);
        float2 nudge = fract(centre * texels) - float2(0.5);
        bool2 isNative = entry.xy == float2(1.0);
        float2 place = select(uv, centre, isNative);
        float2 amount = abs(nudge);
        result = select(uv, select(place, place - (nudge / texels), fast::clamp(amount, select(float2(0.0), float2(0.4799999892711639404296875), isNative), float2(0.4964999854564666748046875)) == amount), bool2(all(abs(((abs(across) + abs(down)) * texels) - float2(1.0)) < float2(tolerance))));
    }
    return result;
}

static inline __attribute__((always_inline))
float4 glow(thread const float2& at, texture2d<float> bloom, sampler smoothly, constant Push& push, constant RenderScaleTable& rs_table, thread int2& rs_hostPixel, thread float2& rs_pixelPhase)
{
    return bloom.sample(smoothly, rs_copyAt(at, int2(bloom.get_width(), bloom.get_height()), rs_table.renderScale[1], rs_table, rs_hostPixel, rs_pixelPhase)) * push.strength;
}

fragment main0_out main0(main0_in in [[stage_in]], constant Push& push [[buffer(0)]], constant Grading& grading [[buffer(1)]], constant RenderScaleTable& rs_table [[buffer(2)]], texture2d<float> bloom [[texture(0)]], texture2d<float> scene [[texture(1)]], sampler smoothly [[sampler(0)]], sampler sceneSmplr [[sampler(1)]], float4 gl_FragCoord [[position]])
{
    main0_out out = {};
    float2 rs_fragCoord = float2(0.0);
    int2 rs_hostPixel = int2(0);
    float2 rs_pixelPhase = float2(0.5);
    float2 rs_position = gl_FragCoord.xy / fast::max(rs_table.renderScale[0].xy * float2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_pixelPhase = fract(rs_position);
    rs_hostPixel = int2(gl_FragCoord.xy);
    float4 rs_native = float4(rs_fragCoord, gl_FragCoord.zw);
    float2 param = in.uv;
    out.color = (scene.read(uint2(rs_ownTexel(int2(rs_native.xy), rs_table.renderScale[2].xy, rs_table, rs_hostPixel, rs_pixelPhase)), 0) * grading.tint) + glow(param, bloom, smoothly, push, rs_table, rs_hostPixel, rs_pixelPhase);
    return out;
}

