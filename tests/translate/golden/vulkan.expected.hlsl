cbuffer Grading : register(b4, space0)
{
    float4 tint : packoffset(c0);
};

cbuffer RenderScaleTable : register(b4, space3)
{
    float4 rs_table_renderScale[3] : packoffset(c0);
};

cbuffer Push : register(b0, space0)
{
    float push_strength : packoffset(c0);
};

Texture2D<float4> bloom : register(t0, space1);
SamplerState smoothly : register(s1, space1);
Texture2D<float4> scene : register(t0, space0);
SamplerState _scene_sampler : register(s0, space0);

static float4 gl_FragCoord;
static float4 color;
static float2 uv;

struct SPIRV_Cross_Input
{
    float2 uv : TEXCOORD0;
    float4 gl_FragCoord : SV_Position;
};

struct SPIRV_Cross_Output
{
    float4 color : SV_Target0;
};

static float2 rs_fragCoord = 0.0f.xx;
static int2 rs_hostPixel = int2(0, 0);
static float2 rs_pixelPhase = 0.5f.xx;

uint2 spvTextureSize(Texture2D<float4> Tex, uint Level, out uint Param)
{
    uint2 ret;
    Tex.GetDimensions(Level, ret.x, ret.y, Param);
    return ret;
}

float2 rs_hostTexel(float2 texel, float2 phase, float2 scale)
{
    float2 width = max(scale * 0.999999523162841796875f.xx, floor(scale));
    bool2 _209 = bool2(scale.x < 1.0f.xx.x, scale.y < 1.0f.xx.y);
    float2 margin = float2(_209.x ? 0.0078125f.xx.x : 0.5f.xx.x, _209.y ? 0.0078125f.xx.y : 0.5f.xx.y);
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

int2 rs_ownTexel(int2 pixel, float2 scale)
{
    int2 result;
    [branch]
    if (all(bool2(scale.x == rs_table_renderScale[0].xy.x, scale.y == rs_table_renderScale[0].xy.y)) && ((-1) < rs_hostPixel.x))
    {
        result = rs_hostPixel;
    }
    else
    {
        result = int2(rs_hostTexel(float2(pixel), rs_pixelPhase, scale));
    }
    return result;
}

float2 rs_copyAt(float2 uv_1, int2 size, float4 entry)
{
    float2 alongX = ddx(uv_1);
    float2 alongY = ddy(uv_1);
    float tolerance = min(max(rs_table_renderScale[0].xy.x, rs_table_renderScale[0].xy.y) - 1.0f, 0.0199999995529651641845703125f) - (frac(entry.z) * 128.0f);
    float2 result;
    [branch]
    if ((tolerance < 9.9999999747524270787835121154785e-07f) && ((-1) < rs_hostPixel.x))
    {
        result = uv_1;
    }
    else
    {
        float2 texels = float2(size) / entry.xy;
        float2 across = alongX * rs_table_renderScale[0].xy.x;
        float2 down = alongY * rs_table_renderScale[0].xy.y;
        float2 _138 = abs(((abs(across) + abs(down)) * texels) - 1.0f.xx);
        float2 _139 = tolerance.xx;
        float2 toCentre = 0.5f.xx - rs_pixelPhase;
        float2 centre = (uv_1 + (across * toCentre.x)) + (down * toCentre.y);
        float2 nudge = frac(centre * texels) - 0.5f.xx;
        bool2 isNative = bool2(entry.xy.x == 1.0f.xx.x, entry.xy.y == 1.0f.xx.y);
        float2 place = float2(isNative.x ? centre.x : uv_1.x, isNative.y ? centre.y : uv_1.y);
        float2 _160 = place - (nudge / texels);
        float2 amount = abs(nudge);
        float2 _167 = clamp(amount, float2(isNative.x ? 0.4799999892711639404296875f.xx.x : 0.0f.xx.x, isNative.y ? 0.4799999892711639404296875f.xx.y : 0.0f.xx.y), 0.4964999854564666748046875f.xx);
        bool2 _168 = bool2(_167.x == amount.x, _167.y == amount.y);
        float2 _169 = float2(_168.x ? _160.x : place.x, _168.y ? _160.y : place.y);
        bool2 _170 = all(bool2(_138.x < _139.x, _138.y < _139.y)).xx;
        result = float2(_170.x ? _169.x : uv_1.x, _170.y ? _169.y : uv_1.y);
    }
    return result;
}

float4 glow(float2 at)
{
    uint _80_dummy_parameter;
    return bloom.Sample(smoothly, rs_copyAt(at, int2(spvTextureSize(bloom, uint(0), _80_dummy_parameter)), rs_table_renderScale[1])) * push_strength;
}

void main_inner()
{
    float2 rs_position = gl_FragCoord.xy / max(rs_table_renderScale[0].xy * 0.999999523162841796875f.xx, floor(rs_table_renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_pixelPhase = frac(rs_position);
    rs_hostPixel = int2(gl_FragCoord.xy);
    float4 rs_native = float4(rs_fragCoord, gl_FragCoord.zw);
    float2 param = uv;
    color = (scene.Load(int3(rs_ownTexel(int2(rs_native.xy), rs_table_renderScale[2].xy), 0)) * tint) + glow(param);
}

SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
{
    gl_FragCoord = stage_input.gl_FragCoord;
    gl_FragCoord.w = 1.0 / gl_FragCoord.w;
    uv = stage_input.uv;
    main_inner();
    SPIRV_Cross_Output stage_output;
    stage_output.color = color;
    return stage_output;
}
