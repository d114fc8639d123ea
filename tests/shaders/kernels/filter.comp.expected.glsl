#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[3];
} rs_table;

layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;
layout(set = 0, binding = 0) uniform sampler2D source;

ivec2 rs_globalId = ivec2(0);
vec2 rs_pixelPhase = vec2(0.5);
ivec2 rs_hostPixel = ivec2(0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _84 = scale * vec2(0.999999523162841796875);
    vec2 _90 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _84) + min(max(phase * scale, _90), _84 - _90));
}

void rs_kernel()
{
    ivec3 _54 = ivec3(gl_GlobalInvocationID);
    uvec3 _15 = uvec3(ivec3(rs_globalId.x, rs_globalId.y, _54.z));
    ivec2 pixel = ivec2(_15.xy);
    ivec2 _24 = mix(ivec2(rs_table.renderScale[1].zw), imageSize(target), equal(rs_table.renderScale[1].xy, vec2(1.0)));
    if (any(greaterThanEqual(pixel, _24)))
    {
        return;
    }
    imageStore(target, rs_hostPixel, texelFetch(source, mix(ivec2(rs_hostTexel(vec2(pixel), rs_pixelPhase, rs_table.renderScale[2].xy)), rs_hostPixel, equal(rs_table.renderScale[2].xy, rs_table.renderScale[1].xy)), 0));
}

void main()
{
    ivec2 _125 = ivec3(gl_GlobalInvocationID).xy;
    vec2 _131 = (vec2(_125) + vec2(0.5)) / max(rs_table.renderScale[1].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[1].xy));
    bvec2 _137 = equal(rs_table.renderScale[0].xy, vec2(1.0));
    rs_pixelPhase = fract(_131);
    rs_hostPixel = _125;
    rs_globalId = ivec2(_131);
    bvec2 _141 = lessThan(_131, rs_table.renderScale[0].zw * vec2(ivec2(8)));
    if (all(bvec2(_141.x || _137.x, _141.y || _137.y)))
    {
        rs_kernel();
    }
}

