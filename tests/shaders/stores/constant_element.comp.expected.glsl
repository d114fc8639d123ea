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

vec2 rs_firstHostTexel(vec2 texel, vec2 scale)
{
    return ceil((texel * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
}

void rs_store(vec4 texels, vec4 value)
{
    vec2 end = min(texels.zw, vec2(16777216.0));
    vec2 first = max(texels.xy, vec2(0.0));
    vec2 at;
    at = first;
    vec2 next;
    SPIRV_CROSS_LOOP
    for (; all(lessThan(at, end)); at = next)
    {
        imageStore(targets[1], ivec2(at), value);
        float x = at.x + 1.0;
        next = mix(vec2(first.x, at.y + 1.0), vec2(x, at.y), bvec2(x < end.x));
    }
}

void rs_kernel()
{
    int _50 = 1 + 1;
    uvec3 rs_native = uvec3(uvec2(rs_globalId), gl_GlobalInvocationID.z);
    vec2 _60 = rs_table.renderScale[_50].xy / rs_table.renderScale[0].xy;
    vec2 _63 = vec2(rs_hostPixel);
    rs_store(vec4(rs_firstHostTexel(_63, _60), rs_firstHostTexel(_63 + vec2(1.0), _60)), vec4(1.0));
}

void main()
{
    ivec2 rs_hostId = ivec3(gl_GlobalInvocationID).xy;
    vec2 rs_position = (vec2(rs_hostId) + vec2(0.5)) / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    bvec2 rs_isNative = equal(rs_table.renderScale[0].xy, vec2(1.0));
    rs_hostPixel = rs_hostId;
    rs_globalId = ivec2(rs_position);
    bvec2 rs_isInside = lessThan(rs_position, rs_table.renderScale[0].zw * vec2(ivec2(8)));
    if (all(bvec2(rs_isInside.x || rs_isNative.x, rs_isInside.y || rs_isNative.y)))
    {
        rs_kernel();
    }
}

