#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;

layout(set = 3, binding = 5, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0, rgba8) uniform image2D target;

ivec2 rs_globalId = ivec2(0);
vec2 rs_pixelPhase = vec2(0.5);
ivec2 rs_hostPixel = ivec2(0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _71 = scale * vec2(0.999999523162841796875);
    vec2 _79 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _71) + min(max(phase * scale, _79), _71 - _79));
}

void rs_kernel()
{
    ivec3 _41 = ivec3(gl_GlobalInvocationID);
    uvec3 _15 = uvec3(ivec3(rs_globalId.x, rs_globalId.y, _41.z));
    ivec2 pixel = ivec2(_15.xy);
    imageStore(target, rs_hostPixel, vec4(1.0) - imageLoad(target, mix(ivec2(rs_hostTexel(vec2(pixel), rs_pixelPhase, rs_table.renderScale[1].xy)), rs_hostPixel, equal(rs_table.renderScale[1].xy, rs_table.renderScale[1].xy))));
}

void main()
{
    ivec2 _103 = ivec3(gl_GlobalInvocationID).xy;
    vec2 _109 = (vec2(_103) + vec2(0.5)) / max(rs_table.renderScale[1].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[1].xy));
    bvec2 _115 = equal(rs_table.renderScale[0].xy, vec2(1.0));
    rs_pixelPhase = fract(_109);
    rs_hostPixel = _103;
    rs_globalId = ivec2(_109);
    bvec2 _119 = lessThan(_109, rs_table.renderScale[0].zw * vec2(ivec2(8)));
    if (all(bvec2(_119.x || _115.x, _119.y || _115.y)))
    {
        rs_kernel();
    }
}

