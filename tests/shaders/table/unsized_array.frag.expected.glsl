#version 450
#extension GL_EXT_nonuniform_qualifier : require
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

layout(set = 3, binding = 4, std430) readonly buffer RenderScaleTable
{
    vec4 renderScale[];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D sources[];

layout(location = 0) out vec4 color;
layout(location = 0) flat in int index;
vec2 rs_fragCoord = vec2(0.0);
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
    if (all(equal(scale, rs_table.renderScale[0].xy)) && ((-1) < rs_hostPixel.x))
    {
        result = rs_hostPixel;
    }
    else
    {
        result = ivec2(rs_hostTexel(vec2(pixel), rs_pixelPhase, scale));
    }
    return result;
}

void main()
{
    vec2 rs_position = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_pixelPhase = fract(rs_position);
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    int _19 = index;
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    color = texelFetch(sources[nonuniformEXT(_19)], rs_ownTexel(ivec2(rs_native.xy), rs_table.renderScale[1 + _19].xy), 0);
}

