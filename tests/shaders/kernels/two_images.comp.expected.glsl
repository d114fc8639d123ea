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

vec2 rs_firstHostTexel(vec2 texel, vec2 scale)
{
    return ceil((texel * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
}

vec4 rs_texelsOfCopy(vec2 texel, vec2 scale)
{
    vec2 end = rs_firstHostTexel(texel + vec2(1.0), scale);
    vec2 copy = vec2(rs_copy);
    vec2 from = rs_firstHostTexel(texel, scale) + copy;
    return vec4(from, mix(min(from + vec2(1.0), end), end, equal(copy + vec2(1.0), vec2(rs_copies))));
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
        imageStore(target, ivec2(at), value);
        float x = at.x + 1.0;
        next = mix(vec2(first.x, at.y + 1.0), vec2(x, at.y), bvec2(x < end.x));
    }
}

void rs_store_1(vec4 texels, vec4 value)
{
    vec2 end = min(texels.zw, vec2(16777216.0));
    vec2 first = max(texels.xy, vec2(0.0));
    vec2 at;
    at = first;
    vec2 next;
    SPIRV_CROSS_LOOP
    for (; all(lessThan(at, end)); at = next)
    {
        imageStore(mask, ivec2(at), value);
        float x = at.x + 1.0;
        next = mix(vec2(first.x, at.y + 1.0), vec2(x, at.y), bvec2(x < end.x));
    }
}

void main()
{
    vec2 rs_side = ceil(rs_table.renderScale[0].xy);
    ivec2 rs_hostGroup = ivec2(gl_WorkGroupID.xy);
    ivec2 rs_group = ivec2((vec2(rs_hostGroup) + vec2(0.5)) / rs_side);
    rs_copy = rs_hostGroup - (rs_group * ivec2(rs_side));
    rs_copies = ivec2(rs_side);
    rs_globalId = (rs_group * ivec2(8)) + ivec2(gl_LocalInvocationID.xy);
    uvec3 rs_native = uvec3(uvec2(rs_globalId), gl_GlobalInvocationID.z);
    ivec2 pixel = ivec2(rs_native.xy);
    vec4 rs_texels = rs_texelsOfCopy(vec2(pixel), rs_table.renderScale[1].xy);
    rs_store(rs_texels, vec4(1.0));
    vec4 rs_texels_1 = rs_texelsOfCopy(vec2(pixel), rs_table.renderScale[2].xy);
    rs_store_1(rs_texels_1, vec4(0.0));
}

