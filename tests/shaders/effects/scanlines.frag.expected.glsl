#version 450

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(push_constant, std430) uniform Push
{
    float frequency;
};

layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
vec2 rs_toCentre = vec2(0.0);

void main()
{
    rs_toCentre = mix(vec2(0.5) - fract(gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy))), vec2(0.0), equal(rs_table.renderScale[0].xy, vec2(1.0)));
    vec2 rs_hostPixels = rs_toCentre * rs_table.renderScale[0].xy;
    float _26 = uv.y * frequency;
    color = vec4(sin(all(equal(rs_table.renderScale[0].xy, vec2(1.0))) ? _26 : ((6.283185482025146484375 < (fwidth(_26) * (rs_table.renderScale[0].xy.x * 4.0100002288818359375))) ? ((uv.y + ((dFdx(uv) * rs_hostPixels.x) + (dFdy(uv) * rs_hostPixels.y)).y) * frequency) : _26)));
}

