// What is the same in a whole group of a kernel stays so, and ids that are made from a group's keep their phase.
#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

TEST(Group, ThatPicksADescriptorStaysWhole) {
  const Shader tested = shader(Stage::Compute, {"color = textureLod(sources[gl_WorkGroupID.x & 1], vec2(0.5), 0);"});
  EXPECT_EQ(patch(tested.words).report.dispatch, Dispatch::Replicated);
  // A pattern's third lane is its image's native width.
  expectPixels(tested, [](Point at, const Texel& texel) { return texel[2] == (fract(at.x / 16) < 0.5 ? 50 : 48); });
}

TEST(Group, MayBeSplitWhereTheIndexIsMarkedNonUniform) {
  const Shader tested =
      shader(Stage::Compute, {"color = textureLod(sources[nonuniformEXT(gl_WorkGroupID.x & 1)], vec2(0.5), 0);",
                              "#extension GL_EXT_nonuniform_qualifier : require"});
  EXPECT_EQ(patch(tested.words).report.dispatch, Dispatch::Scaled);
}

TEST(Group, AgreesOnAFetchThatDecidesABarrier) {
  for (const std::string place : {"ivec2(gl_WorkGroupID.xy)", "p / 8", "p >> 3"}) {
    SCOPED_TRACE(place);
    const Code code{"vec2 seen = texelFetch(source, " + place + R"(, 0).xy;
      if (gl_LocalInvocationIndex == 0) first = seen;
      barrier();
      color = vec4(seen - first, 0, 0);
      if (seen.x > 1) barrier();)",
                    "shared vec2 first;"};
    expectPixels(shader(Stage::Compute, code), equalTo({0, 0, 0, 0}));
  }
}

TEST(Group, AndLocalIdsMakeTheGlobalIdInAnySpelling) {
  for (const std::string start : {"gl_WorkGroupID.xy << (bits & mask)", "gl_WorkGroupID.xy * (mask - 23)"}) {
    SCOPED_TRACE(start);
    const Shader tested = shader(Stage::Compute, {"uvec2 bits = uvec2(3), mask = uvec2(31); p = ivec2((" + start +
                                                  ") + gl_LocalInvocationID.xy); color = texelFetch(source, p, 0);"});
    EXPECT_EQ(patch(tested.words).report.dispatch, Dispatch::Scaled);
    expectReads(tested, same);
  }
}

TEST(Group, WhoseIdsAreSwizzledByBitFieldsIsTraced) {
  const Code code{R"(
    uint i = gl_LocalInvocationID.x;
    uvec2 local = uvec2(bitfieldExtract(i, 1, 3), bitfieldInsert(bitfieldExtract(i, 3, 3), i, 0, 1));
    p = ivec2(gl_WorkGroupID.xy * 8 + local);
    imageStore(target, p, texelFetch(source, p + ivec2(2, 1), 0));)"};
  inEveryBuild([&](const CompileOptions& build) {
    const Shader tested = kernel(code, build, "local_size_x = 64");
    for (const Access& access : patch(tested.words, {.explain = true}).report.accesses) EXPECT_TRUE(access.traced());
    for (const double scale : {2.0, 3.0}) {
      const Scene scene({scale});
      scene.run(tested);
      EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, shifted(2, 1)))) << scale;
    }
  });
}

}  // namespace
}  // namespace renderscale::test
