// Everything that a host can ask for in Options.
#include <set>

#include <gmock/gmock.h>

#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

using testing::HasSubstr;

/// A copy shifted by a push constant, so that a table that overwrote the constant would show.
Shader copyWithPushConstants(const std::string& moreMembers = "") {
  return fragment({"color = texelFetch(source, p + shift, 0);",
                   "layout(push_constant) uniform Push { ivec2 shift; " + moreMembers + " };"});
}

void expectTable(const Shader& tested, const Options& options, const Table& table, const Mapping& reads = same) {
  const Scene scene({1.5, 2});
  Pass pass = scene.pass(tested);
  pass.pushConstants = toBytes(std::array{1, 2});
  EXPECT_EQ(patch(tested.words, options).report.table, table);
  runPatched(pass, options);
  EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, reads)));
}

void expectClash(const Shader& tested, const Options& options, const std::string& named) {
  const Error error = refusal(tested.words, options);
  EXPECT_EQ(error.code, ErrorCode::BadOptions);
  EXPECT_THAT(error.message, HasSubstr(named));
}

TEST(Table, IsAUniformBufferInSetThreeAtTheStagesBinding) {
  uint32_t binding = 0;
  for (const Stage stage :
       {Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Geometry, Stage::Fragment, Stage::Compute}) {
    const Table table = patch(shader(stage, kCopy).words).report.table.value();
    EXPECT_EQ(table, (Table{TableKind::Uniform, 3, binding, 0, table.entries, 1U << binding}));
    ++binding;
  }
}

TEST(Table, HasASmallBindingOfItsOwnInEachOtherStage) {
  std::set<uint32_t> bindings{0, 1, 2, 3, 4, 5};
  for (const Stage stage : kUnrunStages) {
    const uint32_t binding = patch(shader(stage, kCopy).words).report.table.value().binding;
    EXPECT_TRUE(bindings.insert(binding).second) << binding;
    EXPECT_LT(binding, 32U);
  }
}

const Code kCrowded{"color = texelFetch(source, p + ivec2(full[7].xy), 0);",
                    R"(layout(push_constant) uniform Push { vec4 full[8]; };
                       layout(set = 3, binding = 4) uniform sampler2D taken;
                       layout(set = 3, binding = 5) uniform Taken { float value; };)"};

TEST(Table, FindsAFreeBindingInACrowdedLayout) {
  const Scene scene({1.5, 2});
  Pass pass = scene.pass(fragment(kCrowded));
  pass.pushConstants = Bytes(128);
  EXPECT_EQ(runPatched(pass).table, (Table{TableKind::Uniform, 3, 6, 0, 2, VK_SHADER_STAGE_FRAGMENT_BIT}));
  EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, same)));
}

TEST(Table, IsRefusedATakenPlaceByName) {
  const Shader crowded = fragment(kCrowded);
  expectClash(crowded, {.table = TableAtBinding{{3, 5}}}, "binding 5");
  expectClash(crowded, {.table = TableInPushConstants{112}}, "push constant");
  expectClash(crowded, {.table = TableInBuffer{{0, Parameters}, 16}}, "16");
  expectClash(crowded, {.table = TableInBuffer{{0, Source}, 64}}, "binding 0");
  expectClash(crowded, {.table = TableInBuffer{{0, Counters}, 1024}}, "1024");
}

TEST(Table, IsRefusedAnOffsetThatIsNotAMultipleOfSixteen) {
  expectClash(fragment(kCopy), {.table = TableInPushConstants{8}}, "16");
  expectClash(fragment(kCopy), {.table = TableInBuffer{{0, Parameters}, 72}}, "16");
}

TEST(Table, GoesAtTheHostsBinding) {
  expectTable(fragment(kCopy), {.table = TableAtBinding{{1, 7}}}, {TableKind::Uniform, 1, 7, 0, 2});
}

TEST(Table, GoesInAUniformBufferThatTheShaderReads) {
  inEveryBuild([](const CompileOptions& build) {
    expectTable(fragment({"color = texelFetch(source, p + one, 0);"}, build),
                {.table = TableInBuffer{{0, Parameters}, 256}}, {TableKind::Uniform, 0, Parameters, 256, 2},
                shifted(1, 1));
  });
}

TEST(Table, GoesInABufferThatTheShaderLeavesOut) {
  expectTable(Assembly::copy().fragment(), {.table = TableInBuffer{{0, Parameters}, 64}},
              {TableKind::Uniform, 0, Parameters, 64, 2});
}

TEST(Table, GoesInAGapOfAStorageBuffer) {
  for (const uint32_t version : {0U, 3U, 5U}) {
    const Code code{"color = texelFetch(source, p + before + after[one], 0);",
                    "layout(binding = 11) readonly buffer Gap { int before; layout(offset = 64) int after[]; };"};
    Words content(18);
    content.front() = 1;
    content.back() = 2;
    Scene scene({1.5, 2});
    scene.descriptors.push_back(storageBuffer(FirstFreeBinding, Buffer(testDevice(), toBytes(content))));
    const Report report =
        scene.run(fragment(code, {.minorVersion = version}), {.table = TableInBuffer{{0, FirstFreeBinding}, 16}});
    EXPECT_EQ(report.table, (Table{TableKind::Storage, 0, FirstFreeBinding, 16, 2}));
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, shifted(3, 3))));
  }
}

TEST(Table, GoesInPushConstants) {
  const Options options{.table = TableInPushConstants{32}};
  const Table table{TableKind::PushConstant, 0, 0, 32, 2};
  expectTable(fragment(kCopy), options, table);
  expectTable(copyWithPushConstants(), options, table, shifted(1, 2));
}

TEST(Table, MustFitTheGapThatItIsGiven) {
  const Shader gap = copyWithPushConstants("layout(offset = 48) float last;");
  EXPECT_TRUE(patch(gap.words, {.table = TableInPushConstants{16}}).report.changed);
  expectClash(gap, {.table = TableInPushConstants{32}}, "push constant");
}

TEST(Table, InPushConstantsLeavesALoadOfTheWholeBlockValid) {
  Assembly module = Assembly::copy();
  module.insertBefore("%void =", "OpDecorate %Push Block\n OpMemberDecorate %Push 0 Offset 0");
  module.declare(R"(%Push = OpTypeStruct %ivec2
                    %PushPointer = OpTypePointer PushConstant %Push
                    %push = OpVariable %PushPointer PushConstant)");
  module.insertBefore("%sampled =", R"(%block = OpLoad %Push %push
                                       %shift = OpCompositeExtract %ivec2 %block 0
                                       %c = OpIAdd %ivec2 %p %shift)");
  expectTable(module.replace("%image %p", "%image %c").fragment(), {.table = TableInPushConstants{16}},
              {TableKind::PushConstant, 0, 0, 16, 2}, shifted(1, 2));
}

TEST(Slots, AreTheHostsOwnAndOthersFollowTheHighest) {
  const Shader tested = fragment({"color = texelFetch(sources[one], p, 0) + 0 * texelFetch(other, p, 0);"});
  const Options options{.slots = {{{0, Sources}, 4}, {{0, 99}, 2}}};
  const Report report = patch(tested.words, options).report;
  EXPECT_EQ(texture(report, Sources).slot, 4U);
  EXPECT_EQ(texture(report, Other).slot, 7U);
  EXPECT_EQ(report.table.value().entries, 8U);
  expectReads(tested, same, {}, options);
}

TEST(Slots, LetStagesShareOneTable) {
  const Scene scene({1.5, 2});
  Pass pass = scene.pass(fragment({"color = texelFetch(source, p + ivec2(carried.xy), 0);"}));
  pass.shaders[0] = shader(Stage::Vertex, {"color.xy = textureSize(layered, 0).xy - textureSize(other, 0) + 3;"});
  runPatched(pass, {.table = TableInPushConstants{0}, .slots = {{{0, Source}, 3}, {{0, Other}, 1}, {{0, Layered}, 2}}});
  EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, shifted(1, 7))));
}

TEST(Slots, ThatOverlapOrOverflowAreRefused) {
  const Shader tested = fragment({"color = texelFetch(sources[one], p, 0) + texelFetch(other, p, 0);"});
  expectClash(tested, {.slots = {{{0, Sources}, 1}, {{0, Other}, 3}}}, "slot");
  expectClash(tested, {.slots = {{{0, Sources}, UINT32_MAX - 1}}}, "entries");
}

struct Rewrite {
  Feature feature;
  Shader shader;
};

std::vector<Rewrite> oneOfEachRewrite() {
  const auto vertex = [](const char* body) { return shader(Stage::Vertex, {body}); };
  return {{Feature::FragCoord, fragment({"color = gl_FragCoord;"})},
          {Feature::TexelFetch, vertex("color = texelFetch(source, p, 0);")},
          {Feature::SizeQuery, vertex("color.xy = textureSize(source, 0);")},
          {Feature::SampleOffset, vertex("color = textureLodOffset(source, uv, 0, ivec2(1));")},
          {Feature::PointSize, vertex("gl_PointSize = 2;")},
          {Feature::Unnormalized, vertex("color = textureLod(other, uv, 0);")},
          {Feature::Gather, fragment({"color = textureGather(source, uv) * fract(uv * sourceSize - 0.5).x;"})},
          {Feature::ImageStore, fragment({"imageStore(stored, p, vec4(1));"})},
          {Feature::Dispatch, shader(Stage::Compute, {"color = vec4(1);"})}};
}

TEST(Disabled, SwitchesOffEachRewrite) {
  for (const auto& [feature, tested] : oneOfEachRewrite()) {
    Options options{.unnormalizedBindings = {{0, Other}}};
    const Output with = patch(tested.words, options);
    options.disabled = feature;
    const Output without = patch(tested.words, options);
    EXPECT_TRUE(with.report.features.has(feature)) << feature;
    EXPECT_FALSE(without.report.features.has(feature)) << feature;
    EXPECT_NE(with.words, without.words) << feature;
  }
}

TEST(Disabled, ForEveryRewriteChangesNothing) {
  for (const auto& [feature, tested] : oneOfEachRewrite()) {
    const Output output = patch(tested.words, {.disabled = kAllFeatures, .unnormalizedBindings = {{0, Other}}});
    EXPECT_EQ(output.words, tested.words) << feature;
    EXPECT_EQ(output.report.table, std::nullopt) << feature;
  }
}

TEST(Disabled, LeavesTheOtherRewritesOn) {
  const Shader tested = fragment({"color = vec4(gl_FragCoord.xy, 0, 0) + textureSize(source, 0).x;"});
  const Scene scene({2});
  scene.run(tested, {.disabled = Feature::SizeQuery});
  EXPECT_TRUE(everyPixel(scene.target, showing(shifted(96, 96))));
  scene.run(tested, {.disabled = Feature::FragCoord});
  EXPECT_TRUE(everyPixel(scene.target, showing([](Point at) { return Point{2 * at.x + 48, 2 * at.y + 48}; })));
}

TEST(Exempt, BindingsAreAddressedInHostTexels) {
  const Shader tested = fragment({"color = vec4(read(source).xy, read(sources[1]).x, textureSize(source, 0).x);",
                                  "vec4 read(sampler2D image) { return texelFetch(image, ivec2(3, 5), 0); }"});
  const Scene scene({3});
  const Report report = scene.run(tested, {.exemptBindings = {{0, Source}}});
  EXPECT_TRUE(everyPixel(scene.target, equalTo({3, 5, 10, 144})));
  EXPECT_EQ(texture(report, Source).slot, std::nullopt);
  EXPECT_TRUE(texture(report, Source).scalable());
}

TEST(Exempt, FetchesAreLeftAloneOneByOne) {
  const Shader tested =
      fragment({"color = vec4(texelFetch(source, ivec2(3, 5), 0).xy, texelFetch(source, ivec2(3, 5), 0).xy);"});
  const uint32_t second = patch(tested.words, {.explain = true}).report.accesses.at(1).id;
  const Scene scene({3});
  scene.run(tested, {.exemptInstructions = {second}});
  EXPECT_TRUE(everyPixel(scene.target, equalTo({10, 16, 3, 5})));
}

TEST(Exempt, SizeQueriesReturnTheHostSize) {
  Assembly module = Assembly::copy();
  module.insertBefore("OpMemoryModel", "OpCapability ImageQuery");
  module.replace("OpImageFetch %vec4 %image %p Lod %zero", "OpCompositeConstruct %vec4 %host %native");
  module.insertBefore("%texel =", R"(%77 = OpImageQuerySizeLod %ivec2 %image %zero
                                     %78 = OpImageQuerySizeLod %ivec2 %image %zero
                                     %host = OpConvertSToF %vec2 %77
                                     %native = OpConvertSToF %vec2 %78)");
  const Scene scene({2});
  scene.run(module.fragment(), {.exemptInstructions = {77}});
  EXPECT_TRUE(everyPixel(scene.target, equalTo({96, 88, 48, 44})));
}

TEST(Exempt, LoadsOfFragCoordStayInHostPixels) {
  Assembly module = Assembly::copy();
  module.replace("OpStore %color %texel", R"(%77 = OpLoad %vec4 %position
                                             %both = OpVectorShuffle %vec4 %77 %pixel 0 5 0 0
                                             OpStore %color %both)");
  const Scene scene({3});
  scene.run(module.fragment(), {.exemptInstructions = {77}});
  EXPECT_TRUE(everyPixel(scene.target, showing([](Point at) { return Point{3 * at.x, at.y}; })));
}

TEST(Options, GivenWithACallHoldForThatCallOnly) {
  const Words words = fragment(kCopy).words;
  Patcher patcher({.table = TableAtBinding{{1, 7}}});
  EXPECT_EQ(patcher.patch(words, {.table = TableAtBinding{{2, 0}}})->report.table.value().set, 2U);
  EXPECT_EQ(patcher.patch(words)->report.table.value().set, 1U);
}

TEST(CacheKey, DiffersForAllOptionsThatCanChangeTheOutput) {
  const Options all[] = {{},
                         {.table = TableAtBinding{{0, 0}}},
                         {.table = TableAtBinding{{0, 1}}},
                         {.table = TableAtBinding{{1, 0}}},
                         {.table = TableInBuffer{{0, 0}, 0}},
                         {.table = TableInBuffer{{0, 1}, 0}},
                         {.table = TableInBuffer{{0, 0}, 16}},
                         {.table = TableInPushConstants{0}},
                         {.table = TableInPushConstants{16}},
                         {.slots = {{{0, 0}, 1}}},
                         {.slots = {{{0, 0}, 2}}},
                         {.slots = {{{0, 1}, 1}}},
                         {.unsizedArrayEntries = 8},
                         {.disabled = Feature::FragCoord},
                         {.disabled = Feature::Dispatch},
                         {.exemptBindings = {{0, 1}}},
                         {.exemptBindings = {{1, 0}}},
                         {.exemptInstructions = {1}},
                         {.exemptInstructions = {0, 1}},
                         {.unnormalizedBindings = {{0, 1}}},
                         {.levelQueries = false}};
  std::set<uint64_t> keys;
  for (const Options& options : all) {
    EXPECT_TRUE(keys.insert(cacheKey(options)).second) << "option set " << keys.size();
    EXPECT_EQ(cacheKey(options), cacheKey(Options(options)));
  }
}

TEST(CacheKey, IgnoresExplaining) { EXPECT_EQ(cacheKey({.explain = true}), cacheKey()); }

}  // namespace
}  // namespace renderscale::test
