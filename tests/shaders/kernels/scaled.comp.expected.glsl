#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0, rgba8) uniform writeonly image2D target;

ivec2 rs_globalId = ivec2(0);
ivec2 rs_hostPixel = ivec2(0);

void rs_kernel()
{
    ivec3 _34 = ivec3(gl_GlobalInvocationID);
    uvec3 _16 = uvec3(ivec3(rs_globalId.x, rs_globalId.y, _34.z));
    imageStore(target, rs_hostPixel, vec4(1.0));
}

void main()
{
    ivec2 _58 = ivec3(gl_GlobalInvocationID).xy;
    vec2 _68 = (vec2(_58) + vec2(0.5)) / max(rs_table.renderScale[1].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[1].xy));
    bvec2 _78 = equal(rs_table.renderScale[0].xy, vec2(1.0));
    rs_hostPixel = _58;
    rs_globalId = ivec2(_68);
    bvec2 _81 = lessThan(_68, rs_table.renderScale[0].zw * vec2(ivec2(8)));
    if (all(bvec2(_81.x || _78.x, _81.y || _78.y)))
    {
        rs_kernel();
    }
}

