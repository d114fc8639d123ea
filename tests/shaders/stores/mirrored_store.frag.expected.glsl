#version 450
#if defined(GL_EXT_control_flow_attributes)
#extension GL_EXT_control_flow_attributes : require
#define SPIRV_CROSS_FLATTEN [[flatten]]
#define SPIRV_CROSS_BRANCH [[dont_flatten]]
#define SPIRV_CROSS_UNROLL [[unroll]]
#define SPIRV_CROSS_LOOP [[dont_unroll]]
#else
#define SPIRV_CROSS_FLATTEN
#define SPIRV_CROSS_BRANCH
#define SPIRV_CROSS_UNROLL
#define SPIRV_CROSS_LOOP
#endif

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;

vec2 rs_fragCoord = vec2(0.0);
vec2 rs_toCentre = vec2(0.0);

void rs_store(vec4 texels, vec4 value)
{
    vec2 _103 = min(texels.zw, vec2(16777216.0));
    vec2 _104 = max(texels.xy, vec2(0.0));
    vec2 _110;
    _110 = _104;
    vec2 _109;
    SPIRV_CROSS_LOOP
    for (; all(lessThan(_110, _103)); _110 = _109)
    {
        imageStore(target, ivec2(_110), value);
        float _116 = _110.x + 1.0;
        _109 = mix(vec2(_104.x, _110.y + 1.0), vec2(_116, _110.y), bvec2(_116 < _103.x));
    }
}

void main()
{
    vec2 _135 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _135;
    rs_toCentre = mix(vec2(0.5) - fract(_135), vec2(0.0), equal(rs_table.renderScale[0].xy, vec2(1.0)));
    float _18 = rs_fragCoord.x;
    float _24 = rs_fragCoord.y;
    ivec2 _28 = ivec2(int(_18), 479 - int(_24));
    vec2 _60 = vec2(1.0, -1.0);
    bvec2 _65 = equal(abs(_60), vec2(1.0));
    vec2 _71 = rs_toCentre;
    vec2 _74 = (vec2(float(_28.x), float(_28.y)) + vec2(0.5)) - mix(vec2(0.0), _60 * _71, _65);
    vec2 _80 = mix(vec2(0.5), vec2(0.5) / rs_table.renderScale[0].xy, _65);
    rs_store(vec4(ceil(((_74 - _80) * (rs_table.renderScale[1].xy * vec2(0.999999523162841796875))) - vec2(0.5)), ceil(((_74 + _80) * (rs_table.renderScale[1].xy * vec2(0.999999523162841796875))) - vec2(0.5))), vec4(1.0));
}

