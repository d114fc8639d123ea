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
ivec2 rs_hostPixel = ivec2(0);

void rs_store(vec4 texels, vec4 value)
{
    vec2 _78 = min(texels.zw, vec2(16777216.0));
    vec2 _79 = max(texels.xy, vec2(0.0));
    vec2 _85;
    _85 = _79;
    vec2 _84;
    SPIRV_CROSS_LOOP
    for (; all(lessThan(_85, _78)); _85 = _84)
    {
        imageStore(target, ivec2(_85), value);
        float _93 = _85.x + 1.0;
        _84 = mix(vec2(_79.x, _85.y + 1.0), vec2(_93, _85.y), bvec2(_93 < _78.x));
    }
}

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    vec4 _15 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    vec2 _47 = rs_table.renderScale[1].xy / rs_table.renderScale[0].xy;
    ivec2 _51 = rs_hostPixel;
    vec2 _52 = vec2(_51);
    rs_store(vec4(ceil((_52 * (_47 * vec2(0.999999523162841796875))) - vec2(0.5)), ceil(((_52 + vec2(1.0)) * (_47 * vec2(0.999999523162841796875))) - vec2(0.5))), vec4(1.0));
}

