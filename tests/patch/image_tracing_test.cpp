// Each way in which an image gets from its descriptor to the instruction that uses it.
#include <regex>

#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

/// The left half of the target copies the scaled source, and the right half the native other image.
Judge sourceThenOther(const Scene& scene) {
  return [source = reading(scene.source, same), other = reading(scene.other, same)](Point at, const Texel& texel) {
    return at.x < 16 ? source(at, texel) : other(at, texel);
  };
}

void expectSourceThenOther(const Code& code) {
  inEveryBuild([&](const CompileOptions& build) {
    const Shader tested = fragment(code, build);
    atEveryScale({}, [&](Scene& scene) {
      scene.run(tested);
      EXPECT_TRUE(everyPixel(scene.target, sourceThenOther(scene)));
    });
  });
}

TEST(ImageTracing, FollowsASeparateTextureThroughItsSampler) {
  expectReads(fragment({"color = texelFetch(sampler2D(separateSource, separateSampler), p, 0);"}), same);
}

TEST(ImageTracing, GivesEachCallOfAHelperItsOwnEntry) {
  expectSourceThenOther({"color = p.x < 16 ? read(source, p) : read(other, p);",
                         "vec4 read(sampler2D image, ivec2 at) { return texelFetch(image, at, 0); }"});
}

TEST(ImageTracing, FollowsNestedCallsThatSwapTheirImages) {
  expectSourceThenOther({"color = outer(other, source, p);", R"(
    vec4 read(sampler2D image, ivec2 at) { return texelFetch(image, at, 0); }
    vec4 inner(sampler2D left, sampler2D right, ivec2 at) { return at.x < 16 ? read(left, at) : read(right, at); }
    vec4 outer(sampler2D right, sampler2D left, ivec2 at) { return inner(left, right, at); })"});
}

TEST(ImageTracing, FollowsSeparateTexturesAndSamplersIntoAHelper) {
  expectReads(fragment({"color = read(separateSource, separateSampler, p);",
                        "vec4 read(texture2D t, sampler s, ivec2 at) { return texelFetch(sampler2D(t, s), at, 0); }"}),
              same);
}

TEST(ImageTracing, GivesEachElementOfAnArrayItsOwnEntry) {
  expectSourceThenOther({"color = p.x < 16 ? texelFetch(sources[1], p, 0) : texelFetch(sources[2], p, 0);"});
  expectSourceThenOther({"color = p.x < 16 ? texelFetch(sources[one], p, 0) : texelFetch(sources[one - 1], p, 0);"});
}

TEST(ImageTracing, FollowsElementsAndWholeArraysIntoHelpers) {
  expectSourceThenOther({"color = p.x < 16 ? element(sources, one, p) : read(sources[one + 1], p);", R"(
    vec4 read(sampler2D image, ivec2 at) { return texelFetch(image, at, 0); }
    vec4 element(sampler2D images[3], int i, ivec2 at) { return read(images[i], at); })"});
}

TEST(ImageTracing, ReturnsEachCallersOwnSize) {
  expectPixels(fragment({"color = vec4(size(source), size(other));",
                         "ivec2 size(sampler2D image) { return textureSize(image, 0); }"}),
               equalTo({48, 44, 50, 40}));
}

TEST(ImageTracing, FollowsCopiesOfPointersAndImages) {
  Assembly module = Assembly::copy();
  module.replace("%sampled = OpLoad %Sampled %source", R"(%pointer = OpCopyObject %SampledPointer %source
                                                          %sampled = OpLoad %Sampled %pointer)");
  module.replace("%image = OpImage %Image %sampled", R"(%first = OpImage %Image %sampled
                                                        %image = OpCopyObject %Image %first)");
  expectReads(module.fragment(), same);
}

TEST(ImageTracing, FollowsAnImagePassedByValue) {
  Assembly module = Assembly::copy();
  module.replace("OpImageFetch %vec4 %image %p Lod %zero", "OpFunctionCall %vec4 %read %image %p");
  module.declare(R"(%Read = OpTypeFunction %vec4 %Image %ivec2
                    %read = OpFunction %vec4 None %Read
                    %from = OpFunctionParameter %Image
                    %at = OpFunctionParameter %ivec2
                    %readStart = OpLabel
                    %result = OpImageFetch %vec4 %from %at Lod %zero
                    OpReturnValue %result
                    OpFunctionEnd)");
  expectReads(module.fragment(), same);
}

/// Vulkan forbids these shapes, but HLSL front ends emit them. Legalizing resolves the constant choice.
void expectChoiceOfImage(const std::string& choice) {
  for (const bool takeSource : {true, false}) {
    Assembly module = Assembly::copy();
    module.insertBefore("%void =", "OpDecorate %other DescriptorSet 0\n OpDecorate %other Binding 2");
    module.declare(std::string("%takeSource = ") + (takeSource ? "OpConstantTrue" : "OpConstantFalse") + R"( %bool
                   %other = OpVariable %SampledPointer UniformConstant
                   %Local = OpTypePointer Function %Image
                   %Pair = OpTypeStruct %ivec2 %Image)");
    module.insertBefore("%pixel =", "%local = OpVariable %Local Function");
    module.replace("%image = OpImage %Image %sampled", R"(%first = OpImage %Image %sampled
                                                          %otherSampled = OpLoad %Sampled %other
                                                          %second = OpImage %Image %otherSampled
                                                          OpStore %local %second
                                                          OpSelectionMerge %merge None
                                                          OpBranchConditional %takeSource %then %merge
                                                          %then = OpLabel
                                                          OpStore %local %first
                                                          OpBranch %merge
                                                          %merge = OpLabel
                                                          )" +
                                                           choice);
    EXPECT_TRUE(texture(patch(module.words(), {}, Rules::BeforeLegalization).report, Source).scalable());
    const Scene scene({2, 3});
    scene.runLowered(module.fragment(), {}, [](const Words& words) { return optimize(words, "--legalize-hlsl"); });
    EXPECT_TRUE(everyPixel(scene.target, reading(takeSource ? scene.source : scene.other, same))) << takeSource;
  }
}

TEST(ImageTracing, FollowsAPhi) { expectChoiceOfImage("%image = OpPhi %Image %first %then %second %start"); }

TEST(ImageTracing, FollowsALocalVariable) { expectChoiceOfImage("%image = OpLoad %Image %local"); }

TEST(ImageTracing, FollowsAStruct) {
  expectChoiceOfImage(R"(%chosen = OpLoad %Image %local
                         %pair = OpCompositeConstruct %Pair %p %chosen
                         %image = OpCompositeExtract %Image %pair 1)");
}

const Code kBindless{"color = p.x < 16 ? texelFetch(later[one + 1], p, 0) : texelFetch(earlier[one + 1], p, 0);",
                     R"(#extension GL_EXT_nonuniform_qualifier : require
       layout(binding = 11) uniform sampler2D earlier[];
       layout(binding = 12) uniform sampler2D later[];)"};

/// Debian's lavapipe has no unsized descriptor arrays, so these get a length after patching.
Words withArraysOfThree(const Words& words) {
  Assembly module(disassemble(words));
  module.replace("OpCapability RuntimeDescriptorArray", "");
  module.replace("%int = OpTypeInt 32 1", "%int = OpTypeInt 32 1\n %three = OpConstant %int 3");
  const std::regex unsizedImages(R"(OpTypeRuntimeArray (%\d+)\n)");
  return assemble(std::regex_replace(module.text(), unsizedImages, "OpTypeArray $1 %three\n"));
}

TEST(ImageTracing, GivesEachUnsizedArrayItsOwnEntries) {
  const Shader tested = fragment(kBindless);
  atEveryScale({}, [&](Scene& scene) {
    scene.descriptors.push_back(combinedSampler(11, {scene.source, scene.source, scene.other}, scene.sampler));
    scene.descriptors.push_back(combinedSampler(12, {scene.other, scene.other, scene.source}, scene.sampler));
    scene.runLowered(tested, {.unsizedArrayEntries = 5}, withArraysOfThree);
    EXPECT_TRUE(everyPixel(scene.target, sourceThenOther(scene)));
  });
}

TEST(ImageTracing, PutsTheEntriesOfUnsizedArraysInAStorageBuffer) {
  for (const uint32_t version : {0U, 3U, 5U}) {
    const Report report = patch(fragment(kBindless, {.minorVersion = version}).words).report;
    EXPECT_EQ(report.table.value().kind, TableKind::Storage);
    EXPECT_EQ(report.table.value().entries, 1 + 2 * Options().unsizedArrayEntries);
    EXPECT_EQ(texture(report, 11).count, 0U);
  }
}

TEST(ImageTracing, FollowsANonUniformIndex) {
  const Code code{"color = texelFetch(earlier[nonuniformEXT(p.x)], p, 0);", kBindless.declarations};
  const Output output = patch(fragment(code).words);
  EXPECT_TRUE(texture(output.report, 11).slot.has_value());
  EXPECT_FALSE(texture(output.report, 12).slot.has_value());
}

TEST(ImageTracing, TreatsAnArrayOfSpecializedLengthAsUnsized) {
  const Code code{"color = texelFetch(images[one], p, 0);",
                  "layout(constant_id = 0) const int count = 2; layout(binding = 11) uniform sampler2D images[count];"};
  Scene scene({2, 3});
  scene.descriptors.push_back(combinedSampler(FirstFreeBinding, {scene.other, scene.source}, scene.sampler));
  const Report report = scene.run(fragment(code), {.unsizedArrayEntries = 4});
  EXPECT_EQ(texture(report, FirstFreeBinding).count, 0U);
  EXPECT_EQ(report.table.value().entries, 5U);
  EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, same)));
}

TEST(ImageTracing, GivesVariablesOfOneBindingOneSlot) {
  const Code code{"color = p.x < 16 ? texelFetch(source, p, 0) : texelFetch(alias, p, 0);",
                  "layout(binding = 0) uniform sampler2D alias;"};
  EXPECT_EQ(patch(fragment(code).words).report.table.value().entries, 2U);
  expectReads(fragment(code), same);
}

TEST(ImageTracing, ReportsWhatEachTextureIsUsedFor) {
  const Code code{R"(color = texture(source, uv) + textureGather(source, uv) + textureSize(layered, 0).x +
                             textureOffset(other, uv, ivec2(1)) + texelFetch(sources[one], p, 0) +
                             imageLoad(storageSource, p);
                     imageStore(stored, p, color);)"};
  const Report report = patch(fragment(code).words, {.disabled = {Feature::TexelCopy, Feature::Gather}}).report;
  using Usages = Flags<Usage>;
  EXPECT_EQ(texture(report, Source).usage, (Usages{Usage::Sample, Usage::Gather}));
  EXPECT_EQ(texture(report, Layered).usage, Usage::SizeQuery);
  EXPECT_EQ(texture(report, Other).usage, (Usages{Usage::Sample, Usage::Offset}));
  EXPECT_EQ(texture(report, Sources).usage, Usage::Fetch);
  EXPECT_EQ(texture(report, StorageSource).usage, Usage::Read);
  EXPECT_EQ(texture(report, Stored).usage, Usage::Write);
  EXPECT_EQ(texture(report, Sources).name, "sources");
  EXPECT_EQ(texture(report, Sources).count, 3U);
  EXPECT_EQ(texture(report, Source).slot, std::nullopt) << "no rewritten instruction needs its entry";
}

TEST(ImageTracing, AShadowFilterNeedsNativeTexelsOfItsMapAlone) {
  const Code code{R"(float depth = texture(source, uv).r;
                     vec2 at = uv * depth * 64;
                     float left = step(depth, texture(other, floor(at) / 64).r);
                     float right = step(depth, texture(other, (floor(at) + vec2(1, 0)) / 64).r);
                     color = vec4(mix(left, right, fract(at.x)) + step(depth, texture(source, uv + 0.1).r));)"};
  const Report report = patch(fragment(code).words).report;
  EXPECT_TRUE(texture(report, Other).usage.has(Usage::NativeTexels));
  EXPECT_FALSE(texture(report, Source).usage.has(Usage::NativeTexels));
}

TEST(ImageTracing, ReportsAnImageThatAnUnknownInstructionMade) {
  const Words words =
      Assembly::copy().replace("%image = OpImage %Image %sampled", "OpNop !0x0003EA63 %Image %image").words();
  EXPECT_EQ(patchUnchecked(words).report.reason, Reason::UnknownImage);
}

}  // namespace
}  // namespace renderscale::test
