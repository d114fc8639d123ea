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

layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;
layout(set = 0, binding = 2, r32f) uniform writeonly image2D mask;

ivec2 rs_globalId = ivec2(0);
ivec2 rs_copy = ivec2(0);
ivec2 rs_copies = ivec2(1);

vec4 rs_texelsOfCopy(vec2 texel, vec2 scale)
{
    vec2 _81 = ceil(((texel + vec2(1.0)) * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
    vec2 _84 = vec2(rs_copy);
    vec2 _85 = ceil((texel * (scale * vec2(0.999999523162841796875))) - vec2(0.5)) + _84;
    return vec4(_85, mix(min(_85 + vec2(1.0), _81), _81, equal(_84 + vec2(1.0), vec2(rs_copies))));
}

void rs_store(vec4 texels, vec4 value)
{
    vec2 _108 = min(texels.zw, vec2(16777216.0));
    vec2 _111 = max(texels.xy, vec2(0.0));
    vec2 _117;
    _117 = _111;
    vec2 _116;
    SPIRV_CROSS_LOOP
    for (; all(lessThan(_117, _108)); _117 = _116)
    {
        imageStore(target, ivec2(_117), value);
        float _123 = _117.x + 1.0;
        _116 = mix(vec2(_111.x, _117.y + 1.0), vec2(_123, _117.y), bvec2(_123 < _108.x));
    }
}

void rs_store_1(vec4 texels, vec4 value)
{
    vec2 _146 = min(texels.zw, vec2(16777216.0));
    vec2 _147 = max(texels.xy, vec2(0.0));
    vec2 _153;
    _153 = _147;
    vec2 _152;
    SPIRV_CROSS_LOOP
    for (; all(lessThan(_153, _146)); _153 = _152)
    {
        imageStore(mask, ivec2(_153), value);
        float _159 = _153.x + 1.0;
        _152 = mix(vec2(_147.x, _153.y + 1.0), vec2(_159, _153.y), bvec2(_159 < _146.x));
    }
}

void main()
{
    vec2 _174 = ceil(rs_table.renderScale[0].xy);
    ivec2 _179 = ivec2(gl_WorkGroupID.xy);
    ivec2 _183 = ivec2((vec2(_179) + vec2(0.5)) / _174);
    rs_copy = _179 - (_183 * ivec2(_174));
    rs_copies = ivec2(_174);
    rs_globalId = (_183 * ivec2(8)) + ivec2(gl_LocalInvocationID.xy);
    ivec3 _44 = ivec3(gl_GlobalInvocationID);
    uvec3 _15 = uvec3(ivec3(rs_globalId.x, rs_globalId.y, _44.z));
    ivec2 pixel = ivec2(_15.xy);
    vec4 _98 = rs_texelsOfCopy(vec2(pixel), rs_table.renderScale[1].xy);
    rs_store(_98, vec4(1.0));
    vec4 _139 = rs_texelsOfCopy(vec2(pixel), rs_table.renderScale[2].xy);
    rs_store_1(_139, vec4(0.0));
}

