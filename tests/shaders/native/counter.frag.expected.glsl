#version 450

layout(set = 0, binding = 0, std430) buffer Counter
{
    uint count;
};

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;

vec2 rs_fragCoord = vec2(0.0);

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    uint _29 = atomicAdd(count, 1u);
    imageStore(target, ivec2(rs_native.xy), vec4(float(_29)));
}

