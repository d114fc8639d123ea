// The shapes that a valid module can take, whichever tool made it.
#include <algorithm>
#include <iterator>
#include <sstream>

#include <gmock/gmock.h>

#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

using testing::HasSubstr;

const Code kHalfSize{"color = read(source, p / 2);",
                     "vec4 read(sampler2D image, ivec2 at) { return texelFetch(image, at, 0); }"};
Point halved(Point at) { return {at.x / 2, at.y / 2}; }

/// The words of each line of the disassembly that has this text.
std::vector<std::vector<std::string>> linesWith(const Words& words, const std::string& text) {
  std::istringstream all(disassemble(words, Ids::Numbered));
  std::vector<std::vector<std::string>> lines;
  for (std::string line; std::getline(all, line);) {
    std::istringstream in(line);
    if (line.find(text) != std::string::npos)
      lines.emplace_back(std::istream_iterator<std::string>(in), std::istream_iterator<std::string>());
  }
  return lines;
}

TEST(Module, OfAnyVersionListsTheTableAsThatVersionRequires) {
  for (uint32_t version = 0; version <= 6; ++version) {
    SCOPED_TRACE(version);
    const Shader tested = fragment(kHalfSize, {.minorVersion = version});
    const Words output = patch(tested.words).words;
    EXPECT_EQ(output.at(1), tested.words.at(1)) << "the version stays";
    const std::string table = linesWith(output, "DescriptorSet 3").at(0).at(1);
    EXPECT_EQ(std::ranges::count(linesWith(output, "OpEntryPoint").at(0), table), version >= 4 ? 1 : 0);
    expectReads(tested, halved);
  }
}

TEST(Module, ThatNeedsNothingComesBackAsTheSameWords) {
  const Words& words = fullScreenTriangle().words;
  Patcher patcher({.primitives = Primitive::Lines});
  const Result result = patcher.patch(words);
  ASSERT_TRUE(result);
  EXPECT_EQ(result->words.data(), words.data());
  EXPECT_EQ(result->words.size(), words.size());
  EXPECT_EQ(result->report, Report());
}

/// Both stages fetch at `at ^ 1`, which needs the pixel's own phase. A pixel shows its own texel, then the vertex's.
Assembly twoEntryPoints() {
  Assembly module = Assembly::copy();
  module.replace(R"("main" %position %color)", R"("main" %position %color %received
    OpEntryPoint Vertex %vertex "vertex" %index %clip %sent)");
  module.insertBefore("%void =", R"(OpDecorate %index BuiltIn VertexIndex
    OpDecorate %clip BuiltIn Position
    OpDecorate %sent Location 0
    OpDecorate %received Location 0
    OpDecorate %received Flat)");
  module.declare(R"(%IndexPointer = OpTypePointer Input %int
    %index = OpVariable %IndexPointer Input
    %clip = OpVariable %Output Output
    %sent = OpVariable %Output Output
    %received = OpVariable %Input Input
    %three = OpConstant %int 3
    %five = OpConstant %int 5
    %fixed = OpConstantComposite %ivec2 %three %five
    %ones = OpConstantComposite %ivec2 %one %one
    %nought = OpConstant %float 0
    %unit = OpConstant %float 1
    %near = OpConstant %float -1
    %far = OpConstant %float 3
    %Read = OpTypeFunction %vec4 %ivec2

    %read = OpFunction %vec4 None %Read
    %at = OpFunctionParameter %ivec2
    %readStart = OpLabel
    %readSampled = OpLoad %Sampled %source
    %readImage = OpImage %Image %readSampled
    %untraced = OpBitwiseXor %ivec2 %at %ones
    %result = OpImageFetch %vec4 %readImage %untraced Lod %zero
    OpReturnValue %result
    OpFunctionEnd

    %vertex = OpFunction %void None %Main
    %vertexStart = OpLabel
    %i = OpLoad %int %index
    %isSecond = OpIEqual %bool %i %one
    %isThird = OpSGreaterThan %bool %i %one
    %x = OpSelect %float %isSecond %far %near
    %y = OpSelect %float %isThird %far %near
    %corner = OpCompositeConstruct %vec4 %x %y %nought %unit
    OpStore %clip %corner
    %fetched = OpFunctionCall %vec4 %read %fixed
    OpStore %sent %fetched
    OpReturn
    OpFunctionEnd)");
  module.replace("%texel = OpImageFetch %vec4 %image %p Lod %zero", R"(%own = OpFunctionCall %vec4 %read %p
    %vertexTexel = OpLoad %vec4 %received
    %texel = OpVectorShuffle %vec4 %own %vertexTexel 0 1 4 5)");
  return module;
}

TEST(Module, WithTwoStagesThatShareAHelperGivesEachItsOwnPhase) {
  const Words words = twoEntryPoints().words();
  const Words output = patch(words).words;
  const std::string fragCoord = linesWith(output, "BuiltIn FragCoord").at(0).at(1);
  EXPECT_EQ(std::ranges::count(linesWith(output, "OpEntryPoint Vertex").at(0), fragCoord), 0);

  const Scene scene({3});
  Pass pass = scene.pass({Stage::Fragment, words});
  pass.shaders[0] = {Stage::Vertex, words, "vertex"};
  runPatched(pass);
  EXPECT_TRUE(everyPixel(scene.target, [](Point at, const Texel& texel) {
    const auto host = [](double x) { return std::floor(3 * ((static_cast<int>(x) ^ 1) + fract(x))); };
    return texel[0] == host(at.x) && texel[1] == host(at.y) && texel[2] == host(3.5) && texel[3] == host(5.5);
  }));
}

TEST(Module, WithTwoStagesIsValidWhenAllGlobalsAreListed) {
  Assembly module = twoEntryPoints();
  module.replace(R"("main")", R"("main" %source)").replace(R"("vertex")", R"("vertex" %source)");
  EXPECT_TRUE(patch(assemble(module.text(), 5)).report.changed);
}

TEST(Module, MayFetchInALoopOfOneBlock) {
  Assembly module = Assembly::copy();
  module.declare("%two = OpConstant %int 2\n %step = OpConstantComposite %ivec2 %one %two");
  module.insertBefore("%sampled =", R"(OpBranch %loop
                                       %loop = OpLabel
                                       %c = OpPhi %ivec2 %p %start %next %loop
                                       %i = OpPhi %int %zero %start %count %loop)");
  module.replace("%image %p Lod %zero", R"(%image %c Lod %zero
                                           %next = OpIAdd %ivec2 %c %step
                                           %count = OpIAdd %int %i %one
                                           %again = OpSLessThan %bool %i %two
                                           OpLoopMerge %done %loop None
                                           OpBranchConditional %again %loop %done
                                           %done = OpLabel)");
  expectReads(module.fragment(), shifted(2, 4));
}

TEST(Module, KeepsItsDebugInformation) {
  for (const auto& [build, marker] : {std::pair{Build::Debug, "OpLine"}, {Build::DebugInfo, "DebugLine"}}) {
    const Words input = fragment(kHalfSize, {build}).words;
    const Words output = patch(input).words;
    ASSERT_FALSE(linesWith(input, marker).empty());
    for (const char* kept : {marker, "OpString", "OpSource", "OpName", "DebugDeclare", "DebugScope"}) {
      EXPECT_THAT(linesWith(output, kept), testing::IsSupersetOf(linesWith(input, kept))) << kept;
    }
  }
}

TEST(Module, MayHaveLinesAmongItsVariablesAndPhis) {
  Assembly module = Assembly::copy();
  module.insertBefore("OpDecorate %position", R"(%file = OpString "file")");
  module.declare("%Local = OpTypePointer Function %ivec2\n OpLine %file 1 0");
  module.insertBefore("%pixel =", R"(OpLine %file 2 0
                                     %first = OpVariable %Local Function
                                     OpNoLine
                                     %second = OpVariable %Local Function)");
  module.insertBefore("%sampled =", R"(OpStore %second %p
                                       %loaded = OpLoad %ivec2 %second
                                       OpBranch %next
                                       %next = OpLabel
                                       OpLine %file 3 0
                                       %c = OpPhi %ivec2 %loaded %start
                                       OpLine %file 4 0
                                       %level = OpPhi %int %zero %start)");
  expectReads(module.replace("%image %p Lod %zero", "%image %c Lod %level").fragment(), same);
}

TEST(Module, MayUseDecorationGroups) {
  Assembly module = Assembly::copy();
  module.replace("OpDecorate %source DescriptorSet 0", "OpDecorate %place DescriptorSet 0");
  module.replace("OpDecorate %source Binding 0", R"(OpDecorate %place Binding 11
                                                    %place = OpDecorationGroup
                                                    OpGroupDecorate %place %source)");
  Scene scene({1.5, 2});
  scene.descriptors.push_back(combinedSampler(FirstFreeBinding, {scene.source}, scene.sampler));
  EXPECT_TRUE(patch(module.words()).report.changed);
  // Debian's validation layer hangs on a module that has both decoration groups and names.
  scene.runLowered(module.fragment(), {}, [](const Words& words) { return optimize(words, "--strip-debug"); });
  EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, same)));
}

TEST(Module, MayHaveTwinsOfTheTablesTypes) {
  Assembly module = Assembly::copy();
  module.insertBefore("%void =", R"(OpDecorate %Wide ArrayStride 32
                                    OpMemberDecorate %Shifted 0 Offset 16)");
  module.declare(R"(%uint = OpTypeInt 32 0
                    %length = OpConstant %uint 2
                    %signedLength = OpConstant %int 2
                    %Wide = OpTypeArray %vec4 %length
                    %Bare = OpTypeArray %vec4 %length
                    %SignedBare = OpTypeArray %vec4 %signedLength
                    %Shifted = OpTypeStruct %Wide
                    %Plain = OpTypeStruct %Bare
                    %First = OpTypeStruct %ivec2
                    %Twin = OpTypeStruct %ivec2)");
  module.insertBefore("%sampled =", R"(%first = OpCompositeConstruct %First %p
                                       %inner = OpCompositeExtract %ivec2 %first 0
                                       %twin = OpCompositeConstruct %Twin %inner
                                       %c = OpCompositeExtract %ivec2 %twin 0)");
  expectReads(module.replace("%image %p", "%image %c").fragment(), same);
}

TEST(Module, MayKeepFragCoordInABlock) {
  for (const char* load : {"%member = OpAccessChain %Input %position %zero\n %pixel = OpLoad %vec4 %member",
                           "%block = OpLoad %Block %position\n %pixel = OpCompositeExtract %vec4 %block 0"}) {
    Assembly module = Assembly::copy();
    module.replace("OpDecorate %position BuiltIn FragCoord",
                   "OpDecorate %Block Block\n OpMemberDecorate %Block 0 BuiltIn FragCoord");
    module.replace("%position = OpVariable %Input Input", R"(%Block = OpTypeStruct %vec4
                                                             %BlockPointer = OpTypePointer Input %Block
                                                             %position = OpVariable %BlockPointer Input)");
    expectReads(module.replace("%pixel = OpLoad %vec4 %position", load).fragment(), same);
  }
}

TEST(Module, MayReadFragCoordByAccessChainOrCopy) {
  Assembly chained = Assembly::copy();
  chained.declare("%Component = OpTypePointer Input %float");
  chained.replace("%xy = OpVectorShuffle %vec2 %pixel %pixel 0 1", R"(%whole = OpAccessChain %Input %position
    %xPointer = OpInBoundsAccessChain %Component %whole %zero
    %yPointer = OpAccessChain %Component %position %one
    %x = OpLoad %float %xPointer
    %y = OpLoad %float %yPointer
    %xy = OpCompositeConstruct %vec2 %x %y)");
  expectReads(chained.fragment(), same);

  Assembly copied = Assembly::copy();
  copied.declare("%Local = OpTypePointer Function %vec4");
  copied.replace("%pixel = OpLoad %vec4 %position", R"(%local = OpVariable %Local Function
                                                       OpCopyMemory %local %position
                                                       %pixel = OpLoad %vec4 %local)");
  expectReads(copied.fragment(), same);
}

TEST(Module, GetsFragCoordWhenOnlyThePatchNeedsIt) {
  const Code code{"color = texelFetch(source, ivec2(uv * targetSize) ^ 1, 0);"};
  const Mapping reads = [](Point at) {
    return Point{(static_cast<int>(at.x) ^ 1) + fract(at.x), (static_cast<int>(at.y) ^ 1) + fract(at.y)};
  };
  for (const uint32_t version : {0U, 5U}) {
    const Shader tested = fragment(code, {.build = Build::Optimized, .minorVersion = version});
    ASSERT_TRUE(linesWith(tested.words, "FragCoord").empty());
    const Scene scene({3});
    scene.run(tested);
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, reads)));
  }
}

Words byteSwapped(Words words) {
  for (uint32_t& word : words) word = word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
  return words;
}

TEST(Module, InTheOtherByteOrderIsPatchedAlike) {
  const Words words = fragment(kHalfSize, {Build::Debug}).words;
  const Output plain = patch(words, {.explain = true});
  const Output swapped = patchUnchecked(byteSwapped(words), {.explain = true});
  EXPECT_EQ(swapped.report, plain.report);
  EXPECT_EQ(swapped.words, plain.words);
}

TEST(Module, WhoseOnlyEntryPointIsOfANewerKindIsLeftAlone) {
  const Words words = assemble("OpCapability Shader\n OpMemoryModel Logical GLSL450\n !0x0002EA64 !1");
  EXPECT_EQ(patchUnchecked(words).words, words);
}

TEST(Module, PassesOnWhatIsNewerThanThePatcher) {
  const Words capability{0x0002'0011, 60001};
  const Words language{0x0003'0003, 60002, 100};
  const Words instruction{0x0003'EA63, 0xABCD'0001, 0xABCD'0002};
  Assembly module = Assembly::copy();
  module.insertBefore("OpMemoryModel", "OpCapability !60001");
  module.insertBefore("OpDecorate %position", "OpSource !60002 100");
  module.insertBefore("%texel =", "!0x0003EA63 !0xABCD0001 !0xABCD0002");

  Output output = patchUnchecked(module.words());
  EXPECT_EQ(output.report, patch(Assembly::copy().words()).report);
  for (const Words& unknown : {capability, language, instruction}) {
    const auto found = std::search(output.words.begin(), output.words.end(), unknown.begin(), unknown.end());
    ASSERT_NE(found, output.words.end());
    output.words.erase(found, found + std::ssize(unknown));
  }
  EXPECT_EQ(validationErrors(output.words), "");
}

TEST(Module, KeepsAnImageNativeThatReachesAnUnknownInstruction) {
  const Words words = Assembly::copy().insertBefore("%texel =", "!0x0002EA63 %image").words();
  const Texture source = texture(patchUnchecked(words).report, Source);
  EXPECT_EQ(source.reason, Reason::UnknownInstruction);
  EXPECT_EQ(source.slot, std::nullopt);
}

TEST(Module, MayComputeACoordinateWithAnUnknownInstruction) {
  const Words words =
      Assembly::copy().replace("%p = OpConvertFToS %ivec2 %xy", "OpNop !0x0004EA63 %ivec2 %p %xy").words();
  const Report report = patchUnchecked(words, {.explain = true}).report;
  EXPECT_TRUE(texture(report, Source).scalable());
  EXPECT_FALSE(report.accesses.at(0).traced());
}

TEST(Module, ThatWasPatchedBeforeIsRefused) {
  const TablePlacement places[] = {DefaultTable{}, TableAtBinding{{1, 7}}, TableInBuffer{{0, Parameters}, 64},
                                   TableInPushConstants{0}};
  for (const TablePlacement& place : places) {
    const Error error = refusal(patch(fragment(kHalfSize).words, {.table = place}).words);
    EXPECT_EQ(error.code, ErrorCode::AlreadyPatched);
    EXPECT_THAT(error.message, HasSubstr("already"));
  }
}

TEST(Patcher, GivesTheSameOutputWhateverItPatchedBefore) {
  const std::vector<Words> modules{fragment(kHalfSize, {Build::Debug}).words, twoEntryPoints().words(),
                                   fullScreenTriangle().words, shader(Stage::Compute, kHalfSize).words,
                                   kernel({"barrier(); imageStore(target, p.yx, vec4(1));"}).words};
  Patcher reused({.explain = true});
  for (const Words& before : modules) {
    for (const Words& words : modules) {
      EXPECT_TRUE(reused.patch(before));
      EXPECT_FALSE(reused.patch(std::span(before).first(before.size() - 2)));
      const Result result = reused.patch(words);
      const Output fresh = patchUnchecked(words, {.explain = true});
      ASSERT_TRUE(result);
      EXPECT_TRUE(std::ranges::equal(result->words, fresh.words));
      EXPECT_EQ(result->report, fresh.report);
    }
  }
}

}  // namespace
}  // namespace renderscale::test
