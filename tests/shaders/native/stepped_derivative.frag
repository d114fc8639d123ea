#version 450
// A normal from the derivatives of a point that is the same in all host pixels of a native one.
layout(binding = 0) uniform sampler2D depth;
layout(location = 0) out vec3 normal;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec3 point = vec3(pixel - 32, 64) * texelFetch(depth, pixel, 0).x;
  normal = normalize(cross(dFdx(point), dFdy(point)));
}
