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
static float2 rs_pixelPhase = 0.5f.xx;
static int2 rs_hostPixel = int2(0, 0);

uint2 spvTextureSize(Texture2D<float4> Tex, uint Level, out uint Param)
{
    uint2 ret;
    Tex.GetDimensions(Level, ret.x, ret.y, Param);
    return ret;
}

float2 rs_hostTexel(float2 texel, float2 phase, float2 scale)
{
    float2 _175 = scale * 0.999999523162841796875f.xx;
    bool2 _176 = bool2(scale.x < 1.0f.xx.x, scale.y < 1.0f.xx.y);
    float2 _179 = float2(_176.x ? 0.0078125f.xx.x : 0.5f.xx.x, _176.y ? 0.0078125f.xx.y : 0.5f.xx.y);
    return floor((texel * _175) + min(max(phase * scale, _179), _175 - _179));
}

float2 rs_copyAt(float2 uv_1, int2 size, float4 entry)
{
    float2 _92 = float2(size) / entry.xy;
    float2 _100 = ddx(uv_1) * rs_table_renderScale[0].xy.x.xx;
    float2 _104 = ddy(uv_1) * rs_table_renderScale[0].xy.y.xx;
    float2 _112 = abs(((abs(_100) + abs(_104)) * _92) - 1.0f.xx);
    float2 _127 = (min(max(rs_table_renderScale[0].xy.x, rs_table_renderScale[0].xy.y) - 1.0f, 0.0199999995529651641845703125f) - (frac(entry.z) * 128.0f)).xx;
    float2 _136 = 0.5f.xx - rs_pixelPhase;
    float2 _144 = (uv_1 + (_100 * _136.x.xx)) + (_104 * _136.y.xx);
    float2 _147 = frac(_144 * _92) - 0.5f.xx;
    float2 _149 = uv_1 - (_147 / _92);
    float2 _150 = abs(_147);
    bool2 _153 = bool2(_150.x < 0.49500000476837158203125f.xx.x, _150.y < 0.49500000476837158203125f.xx.y);
    float2 _154 = float2(_153.x ? _149.x : uv_1.x, _153.y ? _149.y : uv_1.y);
    bool2 _155 = bool2(entry.xy.x == 1.0f.xx.x, entry.xy.y == 1.0f.xx.y);
    float2 _156 = float2(_155.x ? _144.x : _154.x, _155.y ? _144.y : _154.y);
    bool2 _157 = all(bool2(_112.x < _127.x, _112.y < _127.y)).xx;
    return float2(_157.x ? _156.x : uv_1.x, _157.y ? _156.y : uv_1.y);
}

float4 glow(float2 at)
{
    uint _79_dummy_parameter;
    return bloom.Sample(smoothly, rs_copyAt(at, int2(spvTextureSize(bloom, uint(0), _79_dummy_parameter)), rs_table_renderScale[1])) * push_strength;
}

void main_inner()
{
    float2 _206 = gl_FragCoord.xy / max(rs_table_renderScale[0].xy * 0.999999523162841796875f.xx, floor(rs_table_renderScale[0].xy));
    rs_fragCoord = _206;
    rs_pixelPhase = frac(_206);
    rs_hostPixel = int2(gl_FragCoord.xy);
    float4 _44 = float4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    int2 _188 = int2(rs_hostTexel(float2(int2(_44.xy)), rs_pixelPhase, rs_table_renderScale[2].xy));
    bool2 _192 = bool2(rs_table_renderScale[2].xy.x == rs_table_renderScale[0].xy.x, rs_table_renderScale[2].xy.y == rs_table_renderScale[0].xy.y);
    float2 param = uv;
    color = (scene.Load(int3(int2(_192.x ? rs_hostPixel.x : _188.x, _192.y ? rs_hostPixel.y : _188.y), 0)) * tint) + glow(param);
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
