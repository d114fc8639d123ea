#version 330

layout(std140) uniform Fog
{
    vec4 fogColor;
};

layout(std140) uniform RenderScaleTableFrag
{
    vec4 renderScale[2];
} tableFrag;

uniform sampler2DRect framebuffer;
uniform sampler2D palette;
uniform vec4 tint = vec4(1.0);

out vec4 color;
in float fog;
vec2 rs_fragCoord = vec2(0.0);

void main()
{
    rs_fragCoord = gl_FragCoord.xy / max(tableFrag.renderScale[0].xy * vec2(0.999999523162841796875), floor(tableFrag.renderScale[0].xy));
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    float index = texture(framebuffer, rs_native.xy * tableFrag.renderScale[1].xy).x;
    color = mix(texture(palette, vec2(index, 0.5)) * tint, fogColor, vec4(fog));
}

