// What Report::accesses says about each fetch and store.
#include <tuple>

#include <gtest/gtest.h>

#include "patch/modules.hpp"

namespace renderscale::test {
namespace {

using Steps = Flags<PhaseStep>;

Report explained(const Shader& tested) { return patch(tested.words, {.explain = true}).report; }

Steps stepsOfX(const std::string& x, Stage stage = Stage::Fragment) {
  return explained(shader(stage, {"color = texelFetch(source, ivec2(" + x + ", 5), 0);"})).accesses.at(0).phase[0];
}

TEST(Explain, NamesTheStepsOfEachPhase) {
  EXPECT_EQ(stepsOfX("one"), PhaseStep::Centre);
  EXPECT_EQ(stepsOfX("p.x", Stage::Vertex), PhaseStep::Centre);
  EXPECT_EQ(stepsOfX("p.x", Stage::Compute), PhaseStep::Position);
  EXPECT_EQ(stepsOfX("uv.x * 9"), PhaseStep::Fraction);
  EXPECT_EQ(stepsOfX("9 - int(uv.x * 9)"), (Steps{PhaseStep::Fraction, PhaseStep::Flipped}));
  EXPECT_EQ(stepsOfX("int(uv.x * 9) >> 1"), (Steps{PhaseStep::Fraction, PhaseStep::Divided}));
  EXPECT_EQ(stepsOfX("p.y > 3 ? int(uv.x * 9) : 4"), (Steps{PhaseStep::Fraction, PhaseStep::Centre}));
  EXPECT_EQ(stepsOfX("p.x ^ p.y"), PhaseStep::Untraced);
}

TEST(Explain, LeavesOutCallsOnWhichNoCoordinateDependsButNotThoseThatLeaveATrace) {
  const auto stepsWith = [](const std::string& body) {
    const Code code{body + "color = texelFetch(source, ivec2(flip(int(uv.x * 9)) + kept, 5), 0);",
                    "int kept = 0; int flip(int a) { return 9 - a; } void keep(int a) { kept = flip(a); }"};
    return explained(fragment(code)).accesses.at(0).phase[0];
  };
  EXPECT_EQ(stepsWith("if (flip(p.x ^ p.y) < 0) discard;"), (Steps{PhaseStep::Fraction, PhaseStep::Flipped}));
  EXPECT_TRUE(stepsWith("keep(p.x ^ p.y);").has(PhaseStep::Untraced));
}

TEST(Explain, KeepsTheAxesApart) {
  const Access access = explained(fragment({"color = texelFetch(source, ivec2(3, p.y ^ 1), 0);"})).accesses.at(0);
  EXPECT_EQ(access.phase[0], PhaseStep::Centre);
  EXPECT_EQ(access.phase[1], PhaseStep::Untraced);
  EXPECT_FALSE(access.traced());
}

const Code kFetchLoadAndStore{R"(
#line 100
  color = texelFetch(source, p, 0);
  color += imageLoad(storageSource, p) + textureLod(other, vec2(0), 0);

  imageStore(target, p, color);)"};

TEST(Explain, ListsEachAccessWithItsTextureAndPlaceInTheInput) {
  const Shader tested = kernel(kFetchLoadAndStore);
  const Report report = explained(tested);
  // The numbers are SPIR-V's opcodes: OpImageFetch, OpImageRead and OpImageWrite.
  const std::tuple<Usage, uint32_t, const char*> expected[] = {
      {Usage::Fetch, 95, "source"}, {Usage::Read, 98, "storageSource"}, {Usage::Write, 99, "target"}};
  ASSERT_EQ(report.accesses.size(), std::size(expected));
  for (size_t i = 0; const auto& [usage, opcode, textureName] : expected) {
    const Access& access = report.accesses[i++];
    EXPECT_EQ(access.usage, usage);
    EXPECT_EQ(tested.words.at(access.offset) & 0xFFFF, opcode);
    EXPECT_EQ(access.id, usage == Usage::Write ? 0 : tested.words.at(access.offset + 2));
    EXPECT_EQ(report.textures.at(access.texture.value()).name, textureName);
    EXPECT_EQ(access.line, 0U);
  }
}

TEST(Explain, GivesTheSourceLineWhereTheModuleHasOne) {
  for (const Build build : {Build::Debug, Build::DebugInfo}) {
    std::vector<uint32_t> lines;
    for (const Access& access : explained(kernel(kFetchLoadAndStore, {build})).accesses) {
      EXPECT_EQ(access.file, kSourceName) << name(build);
      lines.push_back(access.line);
    }
    EXPECT_EQ(lines, (std::vector{100U, 101U, 103U})) << name(build);
  }
}

TEST(Explain, NamesNoTextureWhereSeveralReachAFetch) {
  const Report report = explained(fragment({"color = read(source) + read(other);",
                                            "vec4 read(sampler2D image) { return texelFetch(image, ivec2(1), 0); }"}));
  EXPECT_EQ(report.accesses.at(0).texture, std::nullopt);
}

TEST(Explain, ChangesNothingElse) {
  const Words words = kernel(kFetchLoadAndStore, {Build::Debug}).words;
  const Output plain = patch(words);
  Output explaining = patch(words, {.explain = true});
  EXPECT_EQ(explaining.words, plain.words);
  explaining.report.accesses.clear();
  EXPECT_EQ(explaining.report, plain.report);
}

}  // namespace
}  // namespace renderscale::test
