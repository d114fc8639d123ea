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

vec4 rs_turnedTexelOfCopy(vec2 texel, vec2 scale, ivec2 direction)
{
    vec2 _87 = ceil((texel * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
    vec2 _94 = ceil(((texel + vec2(1.0)) * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
    vec2 _96 = vec2(rs_copy);
    ivec2 _97 = abs(direction);
    vec2 _104 = _87 + mix(_96, _96.yx, bvec2(_97.y < _97.x));
    vec2 _107 = (_87 + _94) - _104;
    return mix(vec4(_104, _94), vec4(_107 - vec2(1.0), _107 + ((_94 - _104) - vec2(1.0))), lessThan(ivec4(direction, direction), ivec4(0)));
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
        uint _62 = atomicAdd(stores, 1u);
    }
}

void main()
{
    vec2 _138 = ceil(rs_table.renderScale[0].xy);
    ivec2 _143 = ivec2(gl_WorkGroupID.xy);
    ivec2 _147 = ivec2((vec2(_143) + vec2(0.5)) / _138);
    rs_copy = _143 - (_147 * ivec2(_138));
    rs_globalId = (_147 * ivec2(8)) + ivec2(gl_LocalInvocationID.xy);
    ivec3 _42 = ivec3(gl_GlobalInvocationID);
    uvec3 _16 = uvec3(ivec3(rs_globalId.x, rs_globalId.y, _42.z));
    vec4 _119 = rs_turnedTexelOfCopy(vec2(ivec2(_16.yx)), rs_table.renderScale[1].xy, ivec2(2, 1));
    rs_store(_119, vec4(1.0));
    rs_writeOnce();
}

