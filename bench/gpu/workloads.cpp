#include "bench/gpu/workloads.hpp"

#include <string_view>

namespace renderscale::bench {
namespace {

constexpr std::string_view kFilter = R"(
  layout(binding = 0) uniform sampler2D source;
  const int taps = (2 * radius + 1) * (2 * radius + 1);

  vec4 fetchClamped(ivec2 p) { return texelFetch(source, clamp(p, ivec2(0), textureSize(source, 0) - 1), 0); }

  vec4 filtered(ivec2 p) {
    if (radius == 0) return texelFetch(source, p, 0);
    vec4 sum = vec4(0);
    for (int y = -radius; y <= radius; ++y)
      for (int x = -radius; x <= radius; ++x) sum += fetchClamped(p + ivec2(x, y));
    return sum / taps;
  }
)";

constexpr std::string_view kTarget = R"(
  layout(binding = 1, rgba8) uniform writeonly image2D target;
  bool inside(ivec2 p) { return all(lessThan(p, imageSize(target))); }
)";

constexpr std::string_view kFragment = R"(
  layout(location = 0) out vec4 colour;
  void main() { colour = filtered(ivec2(gl_FragCoord.xy)); }
)";

constexpr std::string_view kKernel = R"(
  layout(local_size_x = side, local_size_y = side) in;
  void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (inside(p)) imageStore(target, p, filtered(p));
  }
)";

// A row of invocations folded into a square, which only a replicated dispatch can scale.
constexpr std::string_view kSwizzledKernel = R"(
  layout(local_size_x = side * side) in;
  void main() {
    int lane = int(gl_LocalInvocationID.x);
    ivec2 p = ivec2(gl_WorkGroupID.xy) * side + ivec2(lane % side, lane / side);
    if (inside(p)) imageStore(target, p, filtered(p));
  }
)";

constexpr std::string_view kSharedMemoryKernel = R"(
  layout(local_size_x = side, local_size_y = side) in;
  const int tileSide = side + 2 * radius;
  shared vec4 tile[tileSide][tileSide];
  void main() {
    ivec2 local = ivec2(gl_LocalInvocationID.xy);
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * side;
    for (int y = local.y; y < tileSide; y += side)
      for (int x = local.x; x < tileSide; x += side) tile[y][x] = fetchClamped(corner + ivec2(x, y) - radius);
    barrier();
    vec4 sum = vec4(0);
    for (int y = 0; y <= 2 * radius; ++y)
      for (int x = 0; x <= 2 * radius; ++x) sum += tile[local.y + y][local.x + x];
    if (inside(corner + local)) imageStore(target, corner + local, sum / taps);
  }
)";

Workload workload(const char* name, Stage stage, int radius, std::string_view main) {
  std::string source =
      "#version 450\nconst int side = " + std::to_string(kGroupSide) + ", radius = " + std::to_string(radius) + ";";
  source.append(kFilter).append(stage == Stage::Compute ? kTarget : "").append(main);
  return {name, stage, radius, source};
}

}  // namespace

std::vector<Workload> workloads() {
  return {
      workload("copy, fragment", Stage::Fragment, 0, kFragment),
      workload("3x3, fragment", Stage::Fragment, 1, kFragment),
      workload("copy, kernel", Stage::Compute, 0, kKernel),
      workload("3x3, kernel", Stage::Compute, 1, kKernel),
      workload("copy, swizzled kernel", Stage::Compute, 0, kSwizzledKernel),
      workload("3x3, swizzled kernel", Stage::Compute, 1, kSwizzledKernel),
      workload("5x5, shared memory", Stage::Compute, 2, kSharedMemoryKernel),
  };
}

}  // namespace renderscale::bench
