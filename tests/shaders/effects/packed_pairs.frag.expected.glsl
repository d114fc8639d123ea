#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform usampler2D source;

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    ivec2 pixel = ivec2(rs_native.xy);
    uint pair = texelFetch(source, ivec2(floor((vec2(ivec2(pixel.x / 2, pixel.y)) + vec2(0.5)) * rs_table.renderScale[1].xy)), 0).x;
    color = vec4(float((pair >> uint((pixel.x & 1) * 8)) & 255u)) / vec4(255.0);
}

