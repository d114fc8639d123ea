// A program of its own, because it replaces operator new.
#include <gtest/gtest.h>

#include "patch/modules.hpp"
#include "support/count_allocations.hpp"

namespace renderscale::test {
namespace {

TEST(Patcher, StopsAllocatingOnceItIsWarm) {
  const Code code{
      "color = read(sources[one], 9 - p) + textureLodOffset(aTextureWithAVeryLongName, vec2(p), 0, ivec2(1));",
      R"(layout(binding = 11) uniform sampler2D aTextureWithAVeryLongName;
                     vec4 read(sampler2D image, ivec2 at) { return texelFetch(image, at / 2, one); })"};
  const Words modules[] = {fragment(code, {Build::Debug}).words, shader(Stage::Vertex, {}).words,
                           shader(Stage::Compute, code, {Build::Optimized}).words, Assembly::copy().words(),
                           kernel({"barrier(); imageStore(target, p.yx, vec4(1)); counters[0] = 1;"}).words};
  Patcher patcher({.slots = {{{0, Sources}, 4}}, .exemptBindings = {{0, Other}}});
  const auto allocationsOfARound = [&] {
    const size_t before = allocationsSoFar();
    for (const Words& words : modules) EXPECT_TRUE(patcher.patch(words));
    return allocationsSoFar() - before;
  };
  EXPECT_GT(allocationsOfARound(), 0U);
  allocationsOfARound();  // buffers that trade places may take a second round to all grow
  EXPECT_EQ(allocationsOfARound(), 0U);
}

}  // namespace
}  // namespace renderscale::test
