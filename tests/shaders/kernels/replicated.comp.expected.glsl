#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

uint _32;

layout(set = 0, binding = 1, std430) buffer Statistics
{
    uint stores;
};

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0, rgba8) uniform writeonly image2D target;

ivec2 rs_globalId = ivec2(0);
ivec2 rs_copy = ivec2(0);

vec2 rs_firstHostTexel(vec2 texel, vec2 scale)
{
    return ceil((texel * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
}

vec4 rs_turnedTexelOfCopy(vec2 texel, vec2 scale, ivec2 direction)
{
    vec2 first = rs_firstHostTexel(texel, scale);
    vec2 end = rs_firstHostTexel(texel + vec2(1.0), scale);
    vec2 copy = vec2(rs_copy);
    ivec2 axes = abs(direction);
    vec2 from = first + mix(copy, copy.yx, bvec2(axes.y < axes.x));
    vec2 last = (first + end) - from;
    return mix(vec4(from, end), vec4(last - vec2(1.0), last + ((end - from) - vec2(1.0))), lessThan(ivec4(direction, direction), ivec4(0)));
}

void rs_store(vec4 texels, vec4 value)
{
    if (all(lessThan(texels.xy, texels.zw)))
    {
        imageStore(target, ivec2(texels.xy), value);
    }
}

void rs_writeOnce()
{
    if (all(equal(rs_copy, ivec2(0))))
    {
        uint _63 = atomicAdd(stores, 1u);
    }
}

void main()
{
    vec2 rs_side = ceil(rs_table.renderScale[0].xy);
    ivec2 rs_hostGroup = ivec2(gl_WorkGroupID.xy);
    ivec2 rs_group = ivec2((vec2(rs_hostGroup) + vec2(0.5)) / rs_side);
    rs_copy = rs_hostGroup - (rs_group * ivec2(rs_side));
    rs_globalId = (rs_group * ivec2(8)) + ivec2(gl_LocalInvocationID.xy);
    uvec3 rs_native = uvec3(uvec2(rs_globalId), gl_GlobalInvocationID.z);
    vec4 rs_texels = rs_turnedTexelOfCopy(vec2(ivec2(rs_native.yx)), rs_table.renderScale[1].xy, ivec2(2, 1));
    rs_store(rs_texels, vec4(1.0));
    rs_writeOnce();
}

