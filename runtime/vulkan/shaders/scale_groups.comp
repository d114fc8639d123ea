#version 450
// Turns the native arguments of an indirect dispatch into the host's, and keeps the native counts for entry 0.
layout(local_size_x = 1) in;

layout(binding = 0) buffer Scratch {
  uvec2 groups;
  uint layers;
  vec2 nativeGroups;
};

layout(push_constant) uniform Rule {
  uvec2 numerator;
  uvec2 denominator;
  uvec2 limit;
};

void main() {
  nativeGroups = vec2(groups);
  // ceil(groups * numerator / denominator), in two parts so that nothing overflows.
  const uvec2 whole = groups / denominator * numerator;
  groups = min(whole + (groups % denominator * numerator + denominator - 1) / denominator, limit);
}
