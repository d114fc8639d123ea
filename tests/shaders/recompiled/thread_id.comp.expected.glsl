#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;

vec4 r0;
ivec2 rs_localId = ivec2(0);
ivec2 rs_groupId = ivec2(0);
ivec2 rs_hostPixel = ivec2(0);

void rs_kernel()
{
    uvec3 rs_native = uvec3(uvec2(rs_groupId), gl_WorkGroupID.z);
    uvec3 rs_native_1 = uvec3(uvec2(rs_localId), gl_LocalInvocationID.z);
    vec2 _27 = uintBitsToFloat((rs_native.xy << uvec2(ivec2(3))) + rs_native_1.xy);
    r0.x = _27.x;
    r0.y = _27.y;
    imageStore(target, rs_hostPixel, vec4(1.0));
}

void main()
{
    ivec2 _82 = ivec2(8);
    ivec2 rs_hostId = ivec2(gl_GlobalInvocationID.xy);
    vec2 rs_position = (vec2(rs_hostId) + vec2(0.5)) / max(rs_table.renderScale[1].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[1].xy));
    ivec2 _98 = ivec2(rs_position);
    bvec2 rs_isNative = equal(rs_table.renderScale[0].xy, vec2(1.0));
    rs_hostPixel = rs_hostId;
    rs_localId = _98 - (ivec2(uvec2(_98) / uvec2(_82)) * _82);
    rs_groupId = ivec2(uvec2(_98) / uvec2(_82));
    bvec2 rs_isInside = lessThan(rs_position, rs_table.renderScale[0].zw * vec2(_82));
    if (all(bvec2(rs_isInside.x || rs_isNative.x, rs_isInside.y || rs_isNative.y)))
    {
        rs_kernel();
    }
}

