#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[6];
} rs_table;

layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;
layout(set = 0, binding = 0) uniform sampler2D tiles[4];

ivec2 rs_globalId = ivec2(0);
ivec2 rs_groupId = ivec2(0);
vec2 rs_pixelPhase = vec2(0.5);
ivec2 rs_copy = ivec2(0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _90 = scale * vec2(0.999999523162841796875);
    vec2 _98 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _90) + min(max(phase * scale, _98), _90 - _98));
}

vec4 rs_texelOfCopy(vec2 texel, vec2 scale)
{
    return vec4(ceil((texel * (scale * vec2(0.999999523162841796875))) - vec2(0.5)) + vec2(rs_copy), ceil(((texel + vec2(1.0)) * (scale * vec2(0.999999523162841796875))) - vec2(0.5)));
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
    vec2 _152 = ceil(rs_table.renderScale[0].xy);
    ivec2 _155 = ivec3(gl_WorkGroupID).xy;
    ivec2 _159 = ivec2((vec2(_155) + vec2(0.5)) / _152);
    ivec2 _162 = _155 - (_159 * ivec2(_152));
    vec2 _172 = max(rs_table.renderScale[0].xy, vec2(1.0));
    rs_pixelPhase = min(vec2(_162) + vec2(0.5), _172 - vec2(0.5)) / _172;
    rs_copy = _162;
    rs_globalId = (_159 * ivec2(8)) + ivec2(gl_LocalInvocationID.xy);
    rs_groupId = _159;
    ivec3 _53 = ivec3(gl_GlobalInvocationID);
    uvec3 _15 = uvec3(ivec3(rs_globalId.x, rs_globalId.y, _53.z));
    ivec2 pixel = ivec2(_15.xy);
    uint _34 = uint(rs_groupId.x);
    vec2 _106 = rs_hostTexel(vec2(pixel), rs_pixelPhase, rs_table.renderScale[2 + int(_34)].xy);
    vec4 _133 = rs_texelOfCopy(vec2(pixel), rs_table.renderScale[1].xy);
    rs_store(_133, texelFetch(tiles[_34], ivec2(_106), 0));
}

