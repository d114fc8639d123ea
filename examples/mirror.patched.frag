#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform sampler2D scene;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

vec4 rs_entry(int slot)
{
    return rs_table.renderScale[slot];
}

ivec2 rs_hostTexel(ivec2 texel, vec2 phase, vec2 scale)
{
    return ivec2(floor((vec2(texel) * scale) + clamp(phase * scale, vec2(0.0078125), scale - vec2(0.0078125))));
}

void main()
{
    vec2 _94 = gl_FragCoord.xy / rs_entry(0).xy;
    rs_fragCoord = _94;
    rs_pixelPhase = _94 - vec2(ivec2(_94));
    vec4 _15 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    ivec2 pixel = ivec2(_15.xy);
    color = texelFetch(scene, rs_hostTexel(ivec2(319 - pixel.x, pixel.y), vec2(1.0 - rs_pixelPhase.x, rs_pixelPhase.y), rs_entry(1).xy), 0);
}

