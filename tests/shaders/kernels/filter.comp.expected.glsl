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
layout(set = 0, binding = 0) uniform sampler2D source;

ivec2 rs_globalId = ivec2(0);
ivec2 rs_hostPixel = ivec2(0);
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 width = max(scale * vec2(0.999999523162841796875), floor(scale));
    vec2 margin = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

ivec2 rs_ownTexel(ivec2 pixel, vec2 scale)
{
    ivec2 result;
    SPIRV_CROSS_BRANCH
    if (all(equal(scale, rs_table.renderScale[1].xy)) && ((-1) < rs_hostPixel.x))
    {
        result = rs_hostPixel;
    }
    else
    {
        result = ivec2(rs_hostTexel(vec2(pixel), rs_pixelPhase, scale));
    }
    return result;
}

void rs_kernel()
{
    uvec3 rs_native = uvec3(uvec2(rs_globalId), gl_GlobalInvocationID.z);
    ivec2 pixel = ivec2(rs_native.xy);
    ivec2 rs_nativeSize = mix(ivec2(rs_table.renderScale[1].zw), imageSize(target), equal(rs_table.renderScale[1].xy, vec2(1.0)));
    if (any(greaterThanEqual(pixel, rs_nativeSize)))
    {
        return;
    }
    imageStore(target, rs_hostPixel, texelFetch(source, rs_ownTexel(pixel, rs_table.renderScale[2].xy), 0));
}

void main()
{
    ivec2 rs_hostId = ivec3(gl_GlobalInvocationID).xy;
    vec2 rs_position = (vec2(rs_hostId) + vec2(0.5)) / max(rs_table.renderScale[1].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[1].xy));
    bvec2 rs_isNative = equal(rs_table.renderScale[0].xy, vec2(1.0));
    rs_pixelPhase = fract(rs_position);
    rs_hostPixel = rs_hostId;
    rs_globalId = ivec2(rs_position);
    bvec2 rs_isInside = lessThan(rs_position, rs_table.renderScale[0].zw * vec2(ivec2(8)));
    if (all(bvec2(rs_isInside.x || rs_isNative.x, rs_isInside.y || rs_isNative.y)))
    {
        rs_kernel();
    }
}

