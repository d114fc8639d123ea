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
    vec2 _89 = scale * vec2(0.999999523162841796875);
    vec2 _97 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _89) + min(max(phase * scale, _97), _89 - _97));
}

void rs_kernel()
{
    ivec3 _59 = ivec3(gl_GlobalInvocationID);
    uvec3 _15 = uvec3(ivec3(rs_globalId.x, rs_globalId.y, _59.z));
    ivec2 _32 = ivec2(2) * ivec2(_15.xy);
    imageStore(target, rs_hostPixel, max(texelFetch(source, ivec2(rs_hostTexel(vec2(_32), rs_pixelPhase, rs_table.renderScale[2].xy)), 0), texelFetch(source, ivec2(rs_hostTexel(vec2(_32 + ivec2(1)), rs_pixelPhase, rs_table.renderScale[2].xy)), 0)));
}

void main()
{
    ivec2 _123 = ivec3(gl_GlobalInvocationID).xy;
    vec2 _129 = (vec2(_123) + vec2(0.5)) / max(rs_table.renderScale[1].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[1].xy));
    bvec2 _135 = equal(rs_table.renderScale[0].xy, vec2(1.0));
    rs_pixelPhase = fract(_129);
    rs_hostPixel = _123;
    rs_globalId = ivec2(_129);
    bvec2 _139 = lessThan(_129, rs_table.renderScale[0].zw * vec2(ivec2(8)));
    if (all(bvec2(_139.x || _135.x, _139.y || _135.y)))
    {
        rs_kernel();
    }
}

