static float _100;

cbuffer Grading : register(b0, space0)
{
    float4 tint : packoffset(c0);
};

cbuffer RenderScaleTable : register(b4, space3)
{
    float4 rs_table_renderScale[2] : packoffset(c0);
};

Texture2D<float4> scene : register(t0, space0);

static float4 gl_FragCoord;
static float4 shade;
static float4 _entryPointOutput;

struct SPIRV_Cross_Input
{
    float4 shade : COLOR0;
    float4 gl_FragCoord : SV_Position;
};

struct SPIRV_Cross_Output
{
    float4 _entryPointOutput : SV_Target0;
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

void main_inner()
{
    float2 _150 = gl_FragCoord.xy / rs_entry(0).xy;
    rs_fragCoord = _150;
    rs_pixelPhase = _150 - float2(int2(_150));
    float4 _55 = float4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    _entryPointOutput = (scene.Load(int3(rs_hostTexel(int3(int2(float4(_55.xy, _100, _100).xy), 0).xy, rs_pixelPhase, rs_entry(1).xy), 0)) * tint) * shade;
}

SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
{
    gl_FragCoord = stage_input.gl_FragCoord;
    gl_FragCoord.w = 1.0 / gl_FragCoord.w;
    shade = stage_input.shade;
    main_inner();
    SPIRV_Cross_Output stage_output;
    stage_output._entryPointOutput = _entryPointOutput;
    return stage_output;
}
