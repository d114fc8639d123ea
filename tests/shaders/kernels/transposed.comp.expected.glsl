#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;

ivec2 rs_globalId = ivec2(0);
ivec2 rs_copy = ivec2(0);

vec4 rs_turnedTexelOfCopy(vec2 texel, vec2 scale, ivec2 direction)
{
    vec2 _66 = ceil((texel * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
    vec2 _73 = ceil(((texel + vec2(1.0)) * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
    vec2 _76 = vec2(rs_copy);
    ivec2 _77 = abs(direction);
    vec2 _86 = _66 + mix(_76, _76.yx, bvec2(_77.y < _77.x));
    vec2 _89 = (_66 + _73) - _86;
    return mix(vec4(_86, _73), vec4(_89 - vec2(1.0), _89 + ((_73 - _86) - vec2(1.0))), lessThan(ivec4(direction, direction), ivec4(0)));
}

void rs_store(vec4 texels, vec4 value)
{
    if (all(lessThan(texels.xy, texels.zw)))
    {
        imageStore(target, ivec2(texels.xy), value);
    }
}

void main()
{
    vec2 _120 = ceil(rs_table.renderScale[0].xy);
    ivec2 _125 = ivec2(gl_WorkGroupID.xy);
    ivec2 _129 = ivec2((vec2(_125) + vec2(0.5)) / _120);
    rs_copy = _125 - (_129 * ivec2(_120));
    rs_globalId = (_129 * ivec2(8)) + ivec2(gl_LocalInvocationID.xy);
    ivec3 _34 = ivec3(gl_GlobalInvocationID);
    uvec3 _16 = uvec3(ivec3(rs_globalId.x, rs_globalId.y, _34.z));
    vec4 _101 = rs_turnedTexelOfCopy(vec2(ivec2(_16.yx)), rs_table.renderScale[1].xy, ivec2(2, 1));
    rs_store(_101, vec4(1.0));
}

