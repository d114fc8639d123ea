// Each limit that docs/patching.md states, from both sides, and shapes that have none. They also run under caps on
// memory and time.
#include <gmock/gmock.h>

#include "patch/modules.hpp"

namespace renderscale::test {
namespace {

/// The text `count` times, with each `$` replaced by 1, 2, ... and each `#` by the number before that.
std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 1; i <= count; ++i) {
    for (const char c : text)
      result += c == '$' ? std::to_string(i) : c == '#' ? std::to_string(i - 1) : std::string{c};
    result += '\n';
  }
  return result;
}

/// Functions that each call the one before twice, the second time at `moved`.
Assembly callChain(int depth, const std::string& moved) {
  Assembly module = Assembly::copy();
  module.declare(R"(%Read = OpTypeFunction %vec4 %Image %ivec2
    %read0 = OpFunction %vec4 None %Read
    %image0 = OpFunctionParameter %Image
    %at0 = OpFunctionParameter %ivec2
    %start0 = OpLabel
    %result = OpImageFetch %vec4 %image0 %at0 Lod %zero
    OpReturnValue %result
    OpFunctionEnd
  )" +
                 repeated(R"(%read$ = OpFunction %vec4 None %Read
    %image$ = OpFunctionParameter %Image
    %at$ = OpFunctionParameter %ivec2
    %start$ = OpLabel
    %moved$ = )" + moved + R"(
    %first$ = OpFunctionCall %vec4 %read# %image$ %at$
    %second$ = OpFunctionCall %vec4 %read# %image$ %moved$
    OpReturnValue %second$
    OpFunctionEnd)",
                          depth));
  return module.replace("OpImageFetch %vec4 %image %p Lod %zero",
                        "OpFunctionCall %vec4 %read" + std::to_string(depth) + " %image %p");
}

TEST(ModuleLimits, RefuseAModuleOfMoreThan64MiB) {
  Words words = Assembly::copy().words();
  constexpr uint32_t kNoLine = 0x0001'013D;
  words.resize(kMaxModuleBytes / sizeof(uint32_t), kNoLine);
  EXPECT_TRUE(patchUnchecked(words).report.changed);
  words.push_back(kNoLine);
  EXPECT_EQ(refusal(words).code, ErrorCode::TooLarge);
}

TEST(ModuleLimits, RefuseIdsPastSpirvsLimitInTheInputOrTheOutput) {
  constexpr uint32_t kLargestBound = 4'194'303;
  Words words = Assembly::copy().words();
  for (const uint32_t bound : {UINT32_MAX, kLargestBound + 1, kLargestBound}) {
    words[kBoundWord] = bound;
    EXPECT_EQ(refusal(words).code, ErrorCode::TooLarge) << bound;
  }
  words[kBoundWord] = kLargestBound - 1000;
  EXPECT_TRUE(patchUnchecked(words).report.changed);
}

/// `shape(limit)` is patched, and `shape(limit + 1)` refused with these words.
template <class Shape>
void expectLimit(int limit, const char* cause, Shape shape) {
  EXPECT_TRUE(patch(shape(limit)).report.changed);
  const Error error = refusal(shape(limit + 1));
  EXPECT_EQ(error.code, ErrorCode::TooLarge);
  EXPECT_THAT(error.message, testing::HasSubstr(cause));
}

TEST(ModuleLimits, RefuseAPointerOfMoreThan255Steps) {
  expectLimit(255, "255 steps", [](int steps) {
    const std::string copies =
        "%v0 = OpCopyObject %Input %position\n" + repeated("%v$ = OpCopyObject %Input %v#", steps - 1);
    return Assembly::copy()
        .insertBefore("%pixel =", copies)
        .replace("%vec4 %position", "%vec4 %v" + std::to_string(steps - 1))
        .words();
  });
}

/// A shader that copies an array of point sizes, as a whole, again and again.
Words copyingPointSizes(int vertices, int copies) {
  return assemble(R"(
    OpCapability Tessellation
    OpCapability TessellationPointSize
    OpMemoryModel Logical GLSL450
    OpEntryPoint TessellationControl %main "main" %sizes
    OpExecutionMode %main OutputVertices 3
    OpDecorate %sizes BuiltIn PointSize
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %vertices = OpConstant %int )" +
                  std::to_string(vertices) + R"(
    %Sizes = OpTypeArray %float %vertices
    %Input = OpTypePointer Input %Sizes
    %sizes = OpVariable %Input Input
    %main = OpFunction %void None %Main
    %start = OpLabel
  )" + repeated("%copy$ = OpLoad %Sizes %sizes", copies) +
                  "OpReturn\n OpFunctionEnd");
}

TEST(ModuleLimits, RefuseACopyOfMoreThan256VerticesBuiltIns) {
  expectLimit(256, "256 vertices", [](int vertices) { return copyingPointSizes(vertices, 1); });
}

TEST(ModuleLimits, StopARewriteAsSoonAsItHasAddedTooMuch) {
  const Error error = refusal(copyingPointSizes(256, 200000));  // all of it would take gigabytes
  EXPECT_EQ(error.code, ErrorCode::TooLarge);
  EXPECT_THAT(error.message, testing::HasSubstr("add more than 64 MiB"));
}

/// Each function needs Private variables for its parameters, which from SPIR-V 1.4 on every entry point lists.
Words entryPointsWithHelpers(int entries, int helpers) {
  Assembly module = callChain(helpers, "OpSNegate %ivec2 %at$");
  module.insertBefore("OpExecutionMode",
                      repeated("OpEntryPoint Fragment %main \"e$\" %position %color %source", entries));
  return assemble(module.replace("%position %color", "%position %color %source").text(), 4);
}

TEST(ModuleLimits, RefuseInterfaceListsThatWouldNotFit) {
  EXPECT_TRUE(patch(entryPointsWithHelpers(10, 10)).report.changed);
  EXPECT_THAT(refusal(entryPointsWithHelpers(0, 40000)).message, testing::HasSubstr("65535 words"));
  EXPECT_THAT(refusal(entryPointsWithHelpers(40000, 20000)).message, testing::HasSubstr("64 MiB"));
}

bool isTraced(const Code& code) {
  return patch(fragment(code).words, {.explain = true}).report.accesses.at(0).traced();
}

TEST(ModuleLimits, LeaveAPhaseUntracedPast256ElementsOrTwoDynamicIndices) {
  const auto through = [](const std::string& size, const std::string& index) {
    return Code{"ivec2 all" + size + "; all" + index + " = 9 - p; color = texelFetch(source, all" + index + ", 0);"};
  };
  EXPECT_TRUE(isTraced(through("[256]", "[one]")));
  EXPECT_FALSE(isTraced(through("[257]", "[one]")));
  EXPECT_TRUE(isTraced(through("[2][2][2]", "[one][one][1]")));
  EXPECT_FALSE(isTraced(through("[2][2][2]", "[one][one][one]")));
}

TEST(ModuleLimits, LeaveAPhaseUntracedPastTheBudgetForWork) {
  const auto copied = [](int times) {
    return Code{"ivec2 v0[256]; v0[one] = 9 - p;" + repeated("ivec2 v$[256] = v#; v$[one] = p;", times) +
                "color = texelFetch(source, v" + std::to_string(times) + "[one], 0);"};
  };
  EXPECT_TRUE(isTraced(copied(1)));
  EXPECT_FALSE(isTraced(copied(12)));
}

/// Recursion would overflow the stack on these modules, and inlining or cloning would never end.
void expectTracedWithoutBlowUp(const Words& words) {
  const Output output = patchUnchecked(words, {.explain = true});
  EXPECT_TRUE(output.report.accesses.at(0).traced());
  EXPECT_TRUE(texture(output.report, Source).scalable());
  EXPECT_LT(output.words.size(), 20 * words.size());
}

TEST(Depth, OfACallGraphThatDoublesAtEveryLevelIsNoProblem) {
  expectTracedWithoutBlowUp(callChain(50000, "OpCopyObject %ivec2 %at$").words());
}

TEST(Depth, OfAChainOfValuesIsNoProblem) {
  for (const char* link : {"%v$ = OpSNegate %ivec2 %v#", "%v$ = OpVectorShuffle %ivec2 %v# %v# 3 0",
                           "OpStore %local %v#\n %v$ = OpLoad %ivec2 %local"}) {
    Assembly module = Assembly::copy();
    module.declare("%Local = OpTypePointer Function %ivec2");
    module.insertBefore("%pixel =", "%local = OpVariable %Local Function");
    module.insertBefore("%sampled =", "%v0 = OpCopyObject %ivec2 %p\n" + repeated(link, 100000));
    expectTracedWithoutBlowUp(module.replace("%image %p", "%image %v100000").words());
  }
}

TEST(Depth, OfAChainOfPointersIsNoProblem) {
  Assembly module = Assembly::copy();
  module.insertBefore("%sampled =", "%v0 = OpCopyObject %SampledPointer %source\n" +
                                        repeated("%v$ = OpCopyObject %SampledPointer %v#", 100000));
  expectTracedWithoutBlowUp(module.replace("%Sampled %source", "%Sampled %v100000").words());
}

TEST(Depth, OfTypesThatDoubleAtEveryLevelIsNoProblem) {
  Assembly module = Assembly::copy();
  module.declare("%T0 = OpTypeStruct %ivec2\n" + repeated("%T$ = OpTypeStruct %T# %T#", 200) +
                 "%Local = OpTypePointer Function %T200\n %Leaf = OpTypePointer Function %ivec2");
  module.insertBefore("%pixel =", "%local = OpVariable %Local Function");
  module.insertBefore("%sampled =", "%leaf = OpAccessChain %Leaf %local " + repeated("%zero", 201) +
                                        "OpStore %leaf %p\n %c = OpLoad %ivec2 %leaf");
  const Words words = module.replace("%image %p", "%image %c").words();
  EXPECT_LT(patchUnchecked(words).words.size(), 20 * words.size());
}

}  // namespace
}  // namespace renderscale::test
