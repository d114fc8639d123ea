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

static float2 rs_fragCoord = 0.0f.xx;
static int2 rs_hostPixel = int2(0, 0);
static float2 rs_pixelPhase = 0.5f.xx;

float2 rs_hostTexel(float2 texel, float2 phase, float2 scale)
{
    float2 width = max(scale * 0.999999523162841796875f.xx, floor(scale));
    bool2 _152 = bool2(scale.x < 1.0f.xx.x, scale.y < 1.0f.xx.y);
    float2 margin = float2(_152.x ? 0.0078125f.xx.x : 0.5f.xx.x, _152.y ? 0.0078125f.xx.y : 0.5f.xx.y);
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

void main_inner()
{
    float2 rs_position = gl_FragCoord.xy / max(rs_table_renderScale[0].xy * 0.999999523162841796875f.xx, floor(rs_table_renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_pixelPhase = frac(rs_position);
    rs_hostPixel = int2(gl_FragCoord.xy);
    float4 rs_native = float4(rs_fragCoord, gl_FragCoord.zw);
    _entryPointOutput = (scene.Load(int3(rs_ownTexel(int3(int2(rs_native.xy), 0).xy, rs_table_renderScale[1].xy), 0)) * tint) * shade;
}

float4 main(float4 stage_position : SV_Position, float4 stage_shade : COLOR0) : SV_Target
{
    float4 stageResult = (float4)0;
    gl_FragCoord = stage_position;
    shade = stage_shade;
    main_inner();
    stageResult = _entryPointOutput;
    return stageResult;
}
