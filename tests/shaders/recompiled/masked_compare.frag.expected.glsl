#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(push_constant, std430) uniform Push
{
    int flips;
};

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
uvec4 r0;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 width = max(scale * vec2(0.999999523162841796875), floor(scale));
    vec2 margin = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

void main()
{
    float rs_phase = 0.5;
    vec2 rs_position = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_pixelPhase = fract(rs_position);
    r0.x = (flips != 0) ? 4294967295u : 0u;
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    uvec2 _33 = uvec2(rs_native.xy);
    r0.y = _33.x;
    r0.z = _33.y;
    uint _44;
    if (r0.x != 0u)
    {
        rs_phase = 1.0 - rs_pixelPhase.y;
        _44 = 479u - r0.z;
    }
    else
    {
        rs_phase = rs_pixelPhase.y;
        _44 = r0.z;
    }
    r0.z = _44;
    color = texelFetch(source, ivec2(rs_hostTexel(vec2(ivec2(r0.yz)), vec2(rs_pixelPhase.x, rs_phase), rs_table.renderScale[1].xy)), 0);
}

