#version 330 core

uniform sampler2DRect framebuffer;
uniform sampler2D palette;
uniform vec4 tint = vec4(1.0);
uniform Fog { vec4 fogColor; };

in float fog;
out vec4 color;

void main() {
  float index = texture(framebuffer, gl_FragCoord.xy).r;
  color = mix(texture(palette, vec2(index, 0.5)) * tint, fogColor, fog);
}
