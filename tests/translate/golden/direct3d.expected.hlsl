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
static int2 rs_hostPixel = int2(0, 0);

float2 rs_hostTexel(float2 texel, float2 phase, float2 scale)
{
    float2 _135 = scale * 0.999999523162841796875f.xx;
    bool2 _140 = bool2(scale.x < 1.0f.xx.x, scale.y < 1.0f.xx.y);
    float2 _143 = float2(_140.x ? 0.0078125f.xx.x : 0.5f.xx.x, _140.y ? 0.0078125f.xx.y : 0.5f.xx.y);
    return floor((texel * _135) + min(max(phase * scale, _143), _135 - _143));
}

void main_inner()
{
    float2 _171 = gl_FragCoord.xy / max(rs_table_renderScale[0].xy * 0.999999523162841796875f.xx, floor(rs_table_renderScale[0].xy));
    rs_fragCoord = _171;
    rs_pixelPhase = frac(_171);
    rs_hostPixel = int2(gl_FragCoord.xy);
    float4 _55 = float4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    int2 _152 = int2(rs_hostTexel(float2(int3(int2(float4(_55.xy, _100, _100).xy), 0).xy), rs_pixelPhase, rs_table_renderScale[1].xy));
    bool2 _157 = bool2(rs_table_renderScale[1].xy.x == rs_table_renderScale[0].xy.x, rs_table_renderScale[1].xy.y == rs_table_renderScale[0].xy.y);
    _entryPointOutput = (scene.Load(int3(int2(_157.x ? rs_hostPixel.x : _152.x, _157.y ? rs_hostPixel.y : _152.y), 0)) * tint) * shade;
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
