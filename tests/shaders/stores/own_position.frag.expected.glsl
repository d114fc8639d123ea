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

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;

vec2 rs_fragCoord = vec2(0.0);
ivec2 rs_hostPixel = ivec2(0);

vec2 rs_firstHostTexel(vec2 texel, vec2 scale)
{
    return ceil((texel * (scale * vec2(0.999999523162841796875))) - vec2(0.5));
}

void rs_store(vec4 texels, vec4 value)
{
    vec2 end = min(texels.zw, vec2(16777216.0));
    vec2 first = max(texels.xy, vec2(0.0));
    vec2 at;
    at = first;
    vec2 next;
    SPIRV_CROSS_LOOP
    for (; all(lessThan(at, end)); at = next)
    {
        imageStore(target, ivec2(at), value);
        float x = at.x + 1.0;
        next = mix(vec2(first.x, at.y + 1.0), vec2(x, at.y), bvec2(x < end.x));
    }
}

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    vec2 _48 = rs_table.renderScale[1].xy / rs_table.renderScale[0].xy;
    vec2 _53 = vec2(rs_hostPixel);
    rs_store(vec4(rs_firstHostTexel(_53, _48), rs_firstHostTexel(_53 + vec2(1.0), _48)), vec4(1.0));
}

