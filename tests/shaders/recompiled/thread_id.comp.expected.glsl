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
    ivec3 _63 = ivec3(gl_WorkGroupID);
    uvec3 _15 = uvec3(ivec3(rs_groupId.x, rs_groupId.y, _63.z));
    ivec3 _53 = ivec3(gl_LocalInvocationID);
    uvec3 _23 = uvec3(ivec3(rs_localId.x, rs_localId.y, _53.z));
    vec2 _27 = uintBitsToFloat((_15.xy << uvec2(ivec2(3))) + _23.xy);
    r0.x = _27.x;
    r0.y = _27.y;
    imageStore(target, rs_hostPixel, vec4(1.0));
}

void main()
{
    ivec2 _80 = ivec2(8);
    ivec2 _85 = ivec2(gl_GlobalInvocationID.xy);
    vec2 _95 = (vec2(_85) + vec2(0.5)) / max(rs_table.renderScale[1].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[1].xy));
    ivec2 _96 = ivec2(_95);
    bvec2 _105 = equal(rs_table.renderScale[0].xy, vec2(1.0));
    rs_hostPixel = _85;
    rs_localId = _96 - (ivec2(uvec2(_96) / uvec2(_80)) * _80);
    rs_groupId = ivec2(uvec2(_96) / uvec2(_80));
    bvec2 _118 = lessThan(_95, rs_table.renderScale[0].zw * vec2(_80));
    if (all(bvec2(_118.x || _105.x, _118.y || _105.y)))
    {
        rs_kernel();
    }
}

