#version 450
// The guest's jumps are a switch in a loop, and the register keeps its phase across them.
layout(binding = 0) uniform sampler2D source;
uvec2 r0;
layout(location = 0) out vec4 color;

void main() {
  for (int next = 0; next < 2;) {
    switch (next) {
      case 0: r0 = uvec2(gl_FragCoord.xy); next = 1; break;
      case 1: color = texelFetch(source, ivec2(r0), 0); next = 2; break;
    }
  }
}
