#include "tools/verify/loops.hpp"

#include <gtest/gtest.h>

#include "support/spirv.hpp"

namespace renderscale::test {
namespace {

constexpr const char* kEachKindOfLoop = R"(#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
vec2 halved(vec2 v) { while (v.x > 1) v /= 2; return v; }
void main() {
  float sum = uv.x;
  do sum *= 3; while (sum < uv.y);
  for (int i = 0; i < uv.x; ++i) {
    if (i == 3) continue;
    for (;;) { sum += halved(uv * i).y; if (sum > 9) break; if (sum < 0) return; }
  }
  color = vec4(sum);
})";

TEST(CappedLoops, AreValidInEachShapeAndVersion) {
  for (const Build build : kBuilds) {
    for (const uint32_t minorVersion : {0U, 3U, 6U}) {
      const Words words = compile(Stage::Fragment, kEachKindOfLoop, {.build = build, .minorVersion = minorVersion});
      ASSERT_TRUE(verify::hasLoops(words));
      EXPECT_EQ(validationErrors(verify::withCappedLoops(words, {0, 0})), "") << name(build) << " 1." << minorVersion;
    }
  }
}

}  // namespace
}  // namespace renderscale::test
