#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[3];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;

shared vec4 tile[64];
ivec2 rs_globalId = ivec2(0);
vec2 rs_pixelPhase = vec2(0.5);
ivec2 rs_copy = ivec2(0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 width = max(scale * vec2(0.999999523162841796875), floor(scale));
    vec2 margin = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

vec2 rs_firstHostTexel(vec2 texel, vec2 scale)
{
    return ceil((texel * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
}

vec4 rs_texelOfCopy(vec2 texel, vec2 scale)
{
    return vec4(rs_firstHostTexel(texel, scale) + vec2(rs_copy), rs_firstHostTexel(texel + vec2(1.0), scale));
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
    vec2 rs_side = ceil(rs_table.renderScale[0].xy);
    ivec2 rs_hostGroup = ivec2(gl_WorkGroupID.xy);
    ivec2 rs_group = ivec2((vec2(rs_hostGroup) + vec2(0.5)) / rs_side);
    ivec2 rs_which = rs_hostGroup - (rs_group * ivec2(rs_side));
    ivec2 rs_id = (rs_group * ivec2(8)) + ivec2(gl_LocalInvocationID.xy);
    vec2 rs_least = max(rs_table.renderScale[0].xy, vec2(1.0));
    vec2 rs_texel = vec2(rs_id);
    vec2 rs_exactPhase = ((floor((rs_texel * (rs_table.renderScale[0].xy * vec2(0.999999523162841796875))) + ((min(vec2(rs_which) + vec2(0.5), rs_least - vec2(0.5)) / rs_least) * rs_table.renderScale[0].xy)) + vec2(0.5)) / rs_table.renderScale[0].xy) - rs_texel;
    rs_pixelPhase = mix(vec2(0.5), rs_exactPhase, lessThan(abs(rs_exactPhase - vec2(0.5)), vec2(0.5078125)));
    rs_copy = rs_which;
    rs_globalId = rs_id;
    uvec3 rs_native = uvec3(uvec2(rs_globalId), gl_GlobalInvocationID.z);
    ivec2 pixel = ivec2(rs_native.xy);
    tile[gl_LocalInvocationIndex] = texelFetch(source, ivec2(rs_hostTexel(vec2(pixel), rs_pixelPhase, rs_table.renderScale[1].xy)), 0);
    barrier();
    vec4 _49 = tile[63u - gl_LocalInvocationIndex];
    vec4 rs_texels = rs_texelOfCopy(vec2(pixel), rs_table.renderScale[2].xy);
    rs_store(rs_texels, _49);
}

