#include "patch/scene.hpp"

#include <algorithm>
#include <map>

namespace renderscale::test {
namespace {

Buffer parameters(const Setting& setting) {
  const std::array sizes{setting.target.width, setting.target.height, setting.source.width, setting.source.height};
  Buffer buffer(testDevice(), Bytes(512), Memory::Mappable);  // with room for a table
  buffer.write(toBytes(std::vector<float>(sizes.begin(), sizes.end())));
  buffer.write(toBytes(std::array{1}), sizeof(sizes));
  return buffer;
}

/// Hands on the colour of the stage before it.
const Shader& passThrough(Stage stage) {
  static std::map<Stage, Shader> shaders;
  if (!shaders.contains(stage)) shaders[stage] = shader(stage, {stage == Stage::Fragment ? "color = carried;" : ""});
  return shaders[stage];
}

std::vector<Stage> stagesAround(Stage stage) {
  switch (stage) {
    case Stage::Compute: return {stage};
    case Stage::TessControl:
    case Stage::TessEvaluation: return {Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Fragment};
    case Stage::Geometry: return {Stage::Vertex, stage, Stage::Fragment};
    default: return {Stage::Vertex, Stage::Fragment};
  }
}

void expectScalable(const Report& report) {
  EXPECT_EQ(report.reason, std::nullopt);
  for (const Texture& each : report.textures) EXPECT_EQ(each.reason, std::nullopt) << each.name;
}

}  // namespace

Scene::Scene(Scales scales, const Setting& setting)
    : target(blankImage({setting.target, scales.target})),
      stored(blankImage({setting.stored, scales.target})),
      source(patternImage({.native = setting.source, .scale = scales.source, .levels = setting.levels})),
      layered(patternImage({.native = setting.source, .scale = scales.source, .levels = setting.levels, .layers = 3})),
      other(patternImage({{50, 40}})),
      sampler(makeSampler(testDevice(), setting.sampler)),
      counters(testDevice(), toBytes(Words(setting.target.area())), Memory::Mappable),
      descriptors{combinedSampler(Source, {source}, sampler),
                  storageImage(Target, {target}),
                  combinedSampler(Other, {other}, sampler),
                  combinedSampler(Sources, {other, source, other}, sampler),
                  separateImage(SeparateSource, {source}),
                  separateSampler(SeparateSampler, sampler),
                  storageImage(StorageSource, {source}),
                  uniformBuffer(Parameters, parameters(setting)),
                  combinedSampler(Layered, {layered}, sampler),
                  storageBuffer(Counters, counters),
                  storageImage(Stored, {stored})} {}

Pass Scene::pass(const Shader& shader) const {
  const Size native = target.info().native;
  Pass result{
      .descriptors = descriptors, .target = target, .groups = {(native.width + 7) / 8, (native.height + 7) / 8, 1}};
  for (const Stage stage : stagesAround(shader.stage)) {
    result.shaders.push_back(stage == shader.stage ? shader : passThrough(stage));
    if (stage == Stage::TessControl) result.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  }
  return result;
}

Report Scene::run(const Shader& shader, const Options& options) const {
  const PatchedPass patched = patchPass(testDevice(), pass(shader), options);
  const auto& shaders = patched.pass.shaders;
  const auto tested = std::ranges::find(shaders, shader.stage, &Shader::stage);
  // The validation layer remembers modules across runs, and may be switched off.
  EXPECT_EQ(validationErrors(tested->words), "");
  test::run(testDevice(), patched.pass);
  return patched.reports.at(static_cast<size_t>(tested - shaders.begin()));
}

void Scene::runUnpatched(const Shader& shader) const { test::run(testDevice(), pass(shader)); }

void Scene::runLowered(const Shader& shader, const Options& options, Words (*lower)(const Words&)) const {
  PatchedPass patched = patchPass(testDevice(), pass(shader), options);
  Words& words = patched.pass.shaders.back().words;
  words = lower(words);
  test::run(testDevice(), patched.pass);
}

Report runPatched(const Pass& pass, const Options& options) {
  const PatchedPass patched = patchPass(testDevice(), pass, options);
  run(testDevice(), patched.pass);
  return patched.reports.back();
}

void atEveryScale(const Setting& setting, const std::function<void(Scene&)>& test) {
  for (const Scales scales : kScales) {
    SCOPED_TRACE(testing::Message() << "target at " << scales.target << "x, source at " << scales.source << 'x');
    Scene scene(scales, setting);
    test(scene);
    if (testing::Test::HasFailure()) return;
  }
}

void inEveryBuild(const std::function<void(const CompileOptions&)>& test) {
  for (const Build build : kBuilds) {
    SCOPED_TRACE(name(build));
    test({build});
    if (testing::Test::HasFailure()) return;
  }
}

void expectReads(const Shader& shader, const Mapping& mapping, const Setting& setting, const Options& options) {
  atEveryScale(setting, [&](Scene& scene) {
    expectScalable(scene.run(shader, options));
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, mapping)));
  });
}

void expectPixels(const Shader& shader, const Judge& judge, const Setting& setting, const Options& options) {
  atEveryScale(setting, [&](Scene& scene) {
    expectScalable(scene.run(shader, options));
    EXPECT_TRUE(everyPixel(scene.target, judge));
  });
}

}  // namespace renderscale::test
