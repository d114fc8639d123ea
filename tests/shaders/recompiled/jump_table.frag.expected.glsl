#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;
uvec2 r0;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);
ivec2 rs_hostPixel = ivec2(0);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _84 = scale * vec2(0.999999523162841796875);
    vec2 _91 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _84) + min(max(phase * scale, _91), _84 - _91));
}

void main()
{
    vec2 _119 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _119;
    rs_pixelPhase = fract(_119);
    rs_hostPixel = ivec2(gl_FragCoord.xy);
    int next = 0;
    while (next < 2)
    {
        switch (next)
        {
            case 0:
            {
                vec4 _32 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
                r0 = uvec2(_32.xy);
                next = 1;
                break;
            }
            case 1:
            {
                color = texelFetch(source, mix(ivec2(rs_hostTexel(vec2(ivec2(r0)), rs_pixelPhase, rs_table.renderScale[1].xy)), rs_hostPixel, equal(rs_table.renderScale[1].xy, rs_table.renderScale[0].xy)), 0);
                next = 2;
                break;
            }
        }
    }
}

