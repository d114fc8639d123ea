// What translators and recompilers commonly write costs no scale, and no needless table.
#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

TEST(Idiom, OfSeveralShapesOnOneBindingLeavesItScalable) {
  const Code code{"color = shape == 0 ? texelFetch(source, p, 0) : texture(cube, vec3(uv, 1));",
                  "layout(constant_id = 0) const int shape = 0; layout(binding = 0) uniform samplerCube cube;"};
  const Report report = patch(fragment(code).words).report;
  for (const Texture& each : report.textures) EXPECT_EQ(each.reason, std::nullopt) << each.name;
  EXPECT_NE(texture(report, Source).slot, std::nullopt);
}

TEST(Idiom, OfABoundingBoxByAtomicsGivesTheNativeBox) {
  const Shader tested = fragment({R"(
    if (counters[0] < p.x) atomicMax(counters[0], p.x);
    atomicMax(counters[1], p.y);
    atomicOr(counters[2], 1u << p.y);
    color = texelFetch(source, p, 0);)"});
  for (const double scale : {1.5, 3.0}) {
    const Scene scene({scale});
    EXPECT_TRUE(scene.run(tested).scalable());
    const Words counters = fromBytes<uint32_t>(scene.counters.read());
    EXPECT_EQ(Words(counters.begin(), counters.begin() + 3), (Words{31, 23, 0xFFFFFF})) << scale;
  }
  EXPECT_EQ(patch(fragment({"color.x = atomicMax(counters[0], p.x);"}).words).report.reason, Reason::Atomics);
}

void expectStores(const Code& code, const Mapping& mapping) {
  inEveryBuild([&](const CompileOptions& build) {
    atEveryScale({}, [&](Scene& scene) {
      EXPECT_TRUE(texture(scene.run(fragment(code, build)), Stored).scalable());
      EXPECT_TRUE(everyPixel(scene.stored, reading(scene.source, mapping)));
    });
  });
}

TEST(Idiom, OfAFlipByUniformsStoresEachHostTexel) {
  const auto storing = [](const std::string& factor, const std::string& term) {
    return Code{"float y = gl_FragCoord.y * " + factor + " + " + term +
                "; imageStore(stored, ivec2(gl_FragCoord.x, y), texelFetch(source, p, 0));"};
  };
  expectStores(storing("one", "(one - 1)"), same);
  expectStores(storing("-one", "targetSize.y"), [](Point at) { return Point{at.x, 24 - at.y}; });
}

constexpr const char* kConversions = R"(
  int toInt(float v) { int r = int(v); r = v > 2147483520.0 ? 0x7fffffff : r; return isnan(v) ? 0 : r; }
  uint toUint(float v) { uint r = uint(max(v, 0.0)); return v > 4294967040.0 ? 0xffffffffu : r; })";

TEST(Idiom, OfASaturatingConversionStillStoresAtTheOwnPosition) {
  expectStores({"imageStore(stored, ivec2(toInt(gl_FragCoord.x), toInt(gl_FragCoord.y)), texelFetch(source, p, 0));",
                kConversions},
               same);
}

TEST(Idiom, OfOneConversionForUniformsAndPositionsIsTracedForEachCall) {
  const Code code{R"(ivec2 at = ivec2(toUint(sourceSize.x) - 1u - toUint(gl_FragCoord.x), toUint(gl_FragCoord.y));
                     color = texelFetch(source, at, 0);)",
                  kConversions};
  inEveryBuild([&](const CompileOptions& build) {
    EXPECT_TRUE(patch(fragment(code, build).words, {.explain = true}).report.accesses.at(0).traced());
    expectReads(fragment(code, build), [](Point at) { return Point{48 - at.x, at.y}; });
  });
}

TEST(Idiom, OfAPointSizeInEveryVertexShaderMattersOnlyForPoints) {
  const Words words = shader(Stage::Vertex, {"gl_PointSize = 1;"}).words;
  EXPECT_EQ(patch(words, {.primitives = Primitive::Points}).report.features, Feature::PointSize);
  EXPECT_EQ(patch(words, {.primitives = Primitive::Triangles}).report.features, Feature::ScreenEdge);
  EXPECT_FALSE(patch(words, {.primitives = Primitive::Lines}).report.changed);
}

TEST(Idiom, OfSpecializationConstantsIsSettledByTheirValues) {
  const Words words = fragment({"if (counts) atomicAdd(counters[0], 1); color = texelFetch(textures[1], p, 0);",
                                R"(layout(constant_id = 0) const bool counts = true;
                                   layout(constant_id = 1) const int length = 2;
                                   layout(binding = 11) uniform sampler2D textures[length];)"})
                          .words;
  EXPECT_EQ(patch(words).report.reason, Reason::Atomics);
  EXPECT_EQ(patch(words, {.specialization = {{0, 1}}}).report.reason, Reason::Atomics);
  const Report report = patch(words, {.specialization = {{0, 0}, {1, 4}}}).report;
  EXPECT_TRUE(report.scalable());
  EXPECT_EQ(report.table.value_or(Table()).entries, 5U);
}

}  // namespace
}  // namespace renderscale::test
