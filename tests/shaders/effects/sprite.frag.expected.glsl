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

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
ivec2 rs_hostPixel = ivec2(0);
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_copyAt(vec2 uv_1, ivec2 size, vec4 entry)
{
    vec2 alongX = dFdx(uv_1);
    vec2 alongY = dFdy(uv_1);
    float tolerance = min(max(rs_table.renderScale[0].xy.x, rs_table.renderScale[0].xy.y) - 1.0, 0.0199999995529651641845703125) - (fract(entry.z) * 128.0);
    vec2 result;
    SPIRV_CROSS_BRANCH
    if ((tolerance < 9.9999999747524270787835121154785e-07) && ((-1) < rs_hostPixel.x))
    {
        result = uv_1;
    }
    else
    {
        vec2 texels = vec2(size) / entry.xy;
        vec2 across = alongX * rs_table.renderScale[0].xy.x;
        vec2 down = alongY * rs_table.renderScale[0].xy.y;
        vec2 toCentre = vec2(0.5) - rs_pixelPhase;
        vec2 centre = (uv_1 + (across * toCentre.x)) + (down * toCentre.y);
        vec2 nudge = fract(centre * texels) - vec2(0.5);
        bvec2 isNative = equal(entry.xy, vec2(1.0));
        vec2 place = mix(uv_1, centre, isNative);
        vec2 amount = abs(nudge);
        result = mix(uv_1, mix(place, place - (nudge / texels), equal(clamp(amount, mix(vec2(0.0), vec2(0.4799999892711639404296875), isNative), vec2(0.4964999854564666748046875)), amount)), bvec2(all(lessThan(abs(((abs(across) + abs(down)) * texels) - vec2(1.0)), vec2(tolerance)))));
    }
    return result;
}

void main()
{
    rs_pixelPhase = fract(gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy)));
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    color = texture(source, rs_copyAt(uv, textureSize(source, 0), rs_table.renderScale[1]));
}

