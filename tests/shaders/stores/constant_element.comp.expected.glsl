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
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[3];
} rs_table;

layout(set = 0, binding = 0, rgba8) uniform writeonly image2D targets[2];

ivec2 rs_globalId = ivec2(0);
ivec2 rs_hostPixel = ivec2(0);

void rs_store(vec4 texels, vec4 value)
{
    vec2 _88 = min(texels.zw, vec2(16777216.0));
    vec2 _91 = max(texels.xy, vec2(0.0));
    vec2 _97;
    _97 = _91;
    vec2 _96;
    SPIRV_CROSS_LOOP
    for (; all(lessThan(_97, _88)); _97 = _96)
    {
        imageStore(targets[1], ivec2(_97), value);
        float _107 = _97.x + 1.0;
        _96 = mix(vec2(_91.x, _97.y + 1.0), vec2(_107, _97.y), bvec2(_107 < _88.x));
    }
}

void rs_kernel()
{
    int _49 = 1 + 1;
    ivec3 _39 = ivec3(gl_GlobalInvocationID);
    uvec3 _22 = uvec3(ivec3(rs_globalId.x, rs_globalId.y, _39.z));
    vec2 _59 = rs_table.renderScale[_49].xy / rs_table.renderScale[0].xy;
    ivec2 _61 = rs_hostPixel;
    vec2 _62 = vec2(_61);
    rs_store(vec4(ceil((_62 * (_59 * vec2(0.999999523162841796875))) - vec2(0.5)), ceil(((_62 + vec2(1.0)) * (_59 * vec2(0.999999523162841796875))) - vec2(0.5))), vec4(1.0));
}

void main()
{
    ivec2 _127 = ivec3(gl_GlobalInvocationID).xy;
    vec2 _133 = (vec2(_127) + vec2(0.5)) / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    bvec2 _139 = equal(rs_table.renderScale[0].xy, vec2(1.0));
    rs_hostPixel = _127;
    rs_globalId = ivec2(_133);
    bvec2 _142 = lessThan(_133, rs_table.renderScale[0].zw * vec2(ivec2(8)));
    if (all(bvec2(_142.x || _139.x, _142.y || _139.y)))
    {
        rs_kernel();
    }
}

