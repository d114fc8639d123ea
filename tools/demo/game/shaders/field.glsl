// Where each cube is. A wave through the field grows some and shrinks others.
#include "common.glsl"

struct Vertex {
  vec3 centre;  // of its cube
  vec3 position;
  vec3 normal;
  vec2 corner;  // on its face
};

// Of the three faces that are turned to the viewer, who is at infinity if w is 0.
Vertex cubeVertex(vec4 viewer) {
  const uint cube = gl_InstanceIndex;
  Vertex vertex;
  vertex.centre = (vec3(cube % cubes, cube / cubes % cubes, cube / cubes / cubes) + 0.5) * 2 / cubes - 1;

  const vec3 angles = vertex.centre * 3.3 + vec3(0.9, 0.2, 2.1) + time * 0.25;
  const float sheet = smoothstep(0.62, 0.12, abs(dot(sin(angles), cos(angles.yzx))));
  const float hollow = smoothstep(0.55, 0.85, length(vertex.centre));
  const float radius = mix(0.07, 0.88, sheet * hollow) / cubes;

  const int face = gl_VertexIndex / 6;
  const vec3 axis = vec3(equal(ivec3(0, 1, 2), ivec3(face)));
  vertex.normal = dot(axis, viewer.xyz - vertex.centre * viewer.w) < 0 ? -axis : axis;
  vertex.corner = quadCorner(gl_VertexIndex % 6);
  vertex.position = vertex.centre + radius * (vertex.normal + axis.yzx * vertex.corner.x + axis.zxy * vertex.corner.y);
  return vertex;
}
