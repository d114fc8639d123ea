#version 450

layout(set = 0, binding = 1, std430) readonly buffer Grading
{
    layout(offset = 0) vec4 tint;
    layout(offset = 32) vec4 renderScale[1];
};

layout(location = 0) out vec4 color;
vec2 rs_fragCoord = vec2(0.0);

vec4 rs_entry(int slot)
{
    return renderScale[slot];
}

void main()
{
    vec2 _49 = rs_entry(0).xy;
    rs_fragCoord = gl_FragCoord.xy / max(_49 * vec2(0.999999523162841796875), floor(_49));
    float rs_native = rs_fragCoord.x;
    color = tint * rs_native;
}

