cbuffer Grading : register(b4, space0)
{
    float4 tint : packoffset(c0);
};

cbuffer RenderScaleTable : register(b4, space3)
{
    float4 rs_table_renderScale[2] : packoffset(c0);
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

float4 rs_entry(int slot)
{
    return rs_table_renderScale[slot];
}

int2 rs_hostTexel(int2 texel, float2 phase, float2 scale)
{
    return int2(floor((float2(texel) * scale) + clamp(phase * scale, 0.0078125f.xx, scale - 0.0078125f.xx)));
}

float4 glow(float2 at)
{
    return bloom.Sample(smoothly, at) * push_strength;
}

void main_inner()
{
    float2 _112 = gl_FragCoord.xy / rs_entry(0).xy;
    rs_fragCoord = _112;
    rs_pixelPhase = _112 - float2(int2(_112));
    float4 _44 = float4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    float2 param = uv;
    color = (scene.Load(int3(rs_hostTexel(int2(_44.xy), rs_pixelPhase, rs_entry(1).xy), 0)) * tint) + glow(param);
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
