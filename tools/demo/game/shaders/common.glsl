// The constants, the camera and the sun.
layout(push_constant) uniform Constants {
  vec3 eye;  // it looks at the origin
  float time;
  vec2 screen;
  uint cubes;
  float coreRadius;
  float focalLength;
  float blurRadius;
  float coreVisible;
  float exposure;
};

const float kNear = 1;
const vec3 kToSun = normalize(vec3(0.85, 0.85, 0.12));
const vec3 kSunColor = vec3(1, 0.86, 0.72) * 2.3;
const vec3 kCoreColor = vec3(1, 0.42, 0.12);

// Right, down and forward, for a look from that side.
mat3 axesFrom(vec3 side) {
  const vec3 forward = -normalize(side);
  const vec3 right = normalize(cross(forward, vec3(0, 1, 0)));
  return mat3(right, cross(forward, right), forward);
}

vec2 aspect() { return vec2(screen.x / screen.y, 1); }

// Depth comes out as 1 - kNear / distance.
vec4 project(vec3 position) {
  const vec3 seen = (position - eye) * axesFrom(eye);
  return vec4(seen.xy * focalLength / aspect(), seen.z - kNear, seen.z);
}

vec3 projectFromSun(vec3 position) { return position * axesFrom(kToSun) * vec3(0.56, 0.56, 0.1) + vec3(0, 0, 0.2); }

float sunlight(sampler2DShadow shadowMap, vec3 position) {
  const vec3 seen = projectFromSun(position);
  return max(abs(seen.x), abs(seen.y)) > 1 ? 1 : textureLod(shadowMap, vec3(seen.xy / 2 + 0.5, min(seen.z, 1)), 0);
}

// Three numbers from 0 to 1.
vec3 random(uint seed) {
  uvec3 bits = (3 * seed + uvec3(1, 2, 3)) * 2654435761u;
  bits = (bits ^ bits >> 15) * 2246822519u;
  bits = (bits ^ bits >> 13) * 3266489917u;
  return vec3(bits >> 8) / (1 << 24);
}

// For two triangles.
vec2 quadCorner(int vertex) { return vec2(0x32 >> vertex & 1, 0x2c >> vertex & 1) * 2 - 1; }
