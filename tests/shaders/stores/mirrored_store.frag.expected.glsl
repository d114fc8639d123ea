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
vec2 rs_toCentre = vec2(0.0);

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
    vec2 rs_position = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_toCentre = mix(vec2(0.5) - fract(rs_position), vec2(0.0), equal(rs_table.renderScale[0].xy, vec2(1.0)));
    float rs_native = rs_fragCoord.x;
    float rs_native_1 = rs_fragCoord.y;
    ivec2 _28 = ivec2(int(rs_native), 479 - int(rs_native_1));
    vec2 _60 = vec2(1.0, -1.0);
    bvec2 _65 = equal(abs(_60), vec2(1.0));
    vec2 _74 = (vec2(float(_28.x), float(_28.y)) + vec2(0.5)) - mix(vec2(0.0), _60 * rs_toCentre, _65);
    vec2 _80 = mix(vec2(0.5), vec2(0.5) / rs_table.renderScale[0].xy, _65);
    rs_store(vec4(rs_firstHostTexel(_74 - _80, rs_table.renderScale[1].xy), rs_firstHostTexel(_74 + _80, rs_table.renderScale[1].xy)), vec4(1.0));
}

