// Sampling offsets, unnormalized coordinates, and gathers.
#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

/// `at` is 8 native texels further in than the pixel, so that no offset reaches the source's edge.
Code sampling(const std::string& expression) {
  return {"vec2 at = (gl_FragCoord.xy + 8) / sourceSize; color = " + expression + ";"};
}
Mapping sampledAt(double x, double y) { return shifted(8 + x, 8 + y); }

TEST(Sampling, ByNormalizedCoordinatesGetsOnlyTheTestForACopy) {
  const Shader plain = {Stage::Fragment, compile(Stage::Fragment, R"(#version 450
    layout(binding = 0) uniform sampler2D source;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
    void main() { color = texture(source, uv); })")};
  EXPECT_EQ(patch(plain.words).report.features, Feature::TexelCopy);
  EXPECT_FALSE(patch(plain.words, {.disabled = Feature::TexelCopy}).report.changed);
  expectReads(plain, same, {.source = {32, 24}});
}

TEST(SampleOffset, KeepsItsNativeDistance) {
  for (const char* expression :
       {"textureOffset(source, at, ivec2(3, -2))", "textureOffset(source, at, ivec2(3, -2), 0.25)",
        "textureLodOffset(source, at, 0, ivec2(3, -2))",
        "textureGradOffset(source, at, vec2(0), vec2(0), ivec2(3, -2))",
        "textureProjOffset(source, vec3(at * 4, 4), ivec2(3, -2))",
        "textureProjLodOffset(source, vec4(at * 4, 9, 4), 0, ivec2(3, -2))",
        "textureLodOffset(sampler2D(separateSource, separateSampler), at, 0, ivec2(3, -2))",
        "textureLodOffset(sources[one], at, 0, ivec2(3, -2))"}) {
    SCOPED_TRACE(expression);
    expectReads(fragment(sampling(expression)), sampledAt(3, -2));
  }
}

void expectOffsetAtLevelOne(const Shader& tested, const Options& options = {}) {
  const Mapping reads = [](Point at) { return Point{(at.x + 8) / 2 + 3, (at.y + 8) / 2 - 2}; };
  atEveryScale({.source = {64, 48}, .levels = 2}, [&](Scene& scene) {
    scene.run(tested, options);
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, reads, {.level = 1})));
  });
}

TEST(SampleOffset, CountsTexelsOfTheSampledLevel) {
  // Each samples level 1 at every scale: it is the last one, and the derivatives ask for more.
  for (const char* expression :
       {"textureLodOffset(source, at, 1, ivec2(3, -2))", "textureLodOffset(source, at, 7, ivec2(3, -2))",
        "textureOffset(source, at, ivec2(3, -2), 8)",
        "textureGradOffset(source, at, vec2(0.5, 0), vec2(0, 0.5), ivec2(3, -2))"}) {
    SCOPED_TRACE(expression);
    expectOffsetAtLevelOne(fragment(sampling(expression)));
  }
}

// Not with a maxLod of 0, which lavapipe leaves out of its answer to a query for the level.
TEST(SampleOffset, CountsTexelsOfTheLevelThatTheSamplerAllows) {
  for (const char* expression :
       {"textureLodOffset(source, at, 3, ivec2(3, -2))", "textureOffset(source, at, ivec2(3, -2), 8)",
        "textureGradOffset(source, at, vec2(0.5, 0), vec2(0, 0.5), ivec2(3, -2))"}) {
    SCOPED_TRACE(expression);
    expectReads(fragment(sampling(expression)), sampledAt(3, -2), {.levels = 4, .sampler = {.maxLod = 0.25}});
  }
}

TEST(SampleOffset, CanDoWithoutLevelQueries) {
  const Options options{.levelQueries = false};
  const Shader implicit = fragment(sampling("textureOffset(source, at, ivec2(3, -2))"));
  const Shader explicitLevel = fragment(sampling("textureLodOffset(source, at, 1, ivec2(3, -2))"));
  for (const Shader& tested : {implicit, explicitLevel}) {
    const std::string text = disassemble(patch(tested.words, options).words);
    EXPECT_EQ(text.find("OpImageQueryL"), std::string::npos) << "neither Lod nor Levels";
  }
  expectReads(implicit, sampledAt(3, -2), {}, options);
  expectOffsetAtLevelOne(explicitLevel, options);
}

TEST(SampleOffset, LeavesTheLayerAlone) {
  const Shader tested = fragment(sampling("textureOffset(layered, vec3(at, 2), ivec2(3, -2))"));
  atEveryScale({}, [&](Scene& scene) {
    scene.run(tested);
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.layered, sampledAt(3, -2), {.layer = 2})));
  });
}

TEST(SampleOffset, KeepsItsNativeDistanceInADepthComparison) {
  const Shader tested = fragment({"color = vec4(textureOffset(depth, vec3(uv, 0.5), ivec2(4, 0)));",
                                  "layout(binding = 11) uniform sampler2DShadow depth;"});
  for (const double scale : {0.5, 1.0, 3.0}) {
    Scene scene({scale});
    const Image depth(testDevice(), {{32, 24}, scale, VK_FORMAT_D16_UNORM});
    std::vector<uint16_t> farOnTheRight(depth.size().area());
    const uint32_t width = depth.size().width;
    for (size_t i = 0; i < farOnTheRight.size(); ++i) farOnTheRight[i] = i % width < width / 2 ? 0 : UINT16_MAX;
    depth.write(toBytes(farOnTheRight));
    scene.descriptors.push_back(
        combinedSampler(FirstFreeBinding, {depth}, makeSampler(testDevice(), {.compare = true})));
    scene.run(tested);
    EXPECT_TRUE(everyPixel(scene.target, [](Point at, const Texel& lit) { return (lit[0] == 1) == (at.x + 4 > 16); }));
  }
}

TEST(SampleOffset, KeepsItsNativeDistanceInEveryStage) {
  const Code code{"color = textureLodOffset(source, vec2(3.3, 5.3) / sourceSize, 0, ivec2(3, -2));"};
  for (const Stage stage : kVertexStages) expectReads(shader(stage, code), always({6.3, 3.3}));
  expectReads(shader(Stage::Compute, code), always({6.3, 3.3}));
  for (const Stage stage : kUnrunStages) {
    EXPECT_EQ(patch(shader(stage, code).words).report.features, Feature::SampleOffset);
  }
}

TEST(SampleOffset, IsRewrittenWhenSparse) {
  for (const char* call : {"sparseTextureOffsetARB(source, uv, ivec2(3, -2), color);",
                           "sparseTextureGatherOffsetARB(source, uv, ivec2(one), color);",
                           "sparseTextureGatherOffsetsARB(source, uv, offsets, color);"}) {
    const Code code{call, R"(#extension GL_ARB_sparse_texture2 : require
                             const ivec2 offsets[4] = {ivec2(1), ivec2(2), ivec2(3), ivec2(4)};)"};
    EXPECT_TRUE(patch(fragment(code).words).report.features.has(Feature::SampleOffset)) << call;
  }
}

TEST(SampleOffset, CountsHostTexelsWhenSwitchedOff) {
  const Shader tested = fragment(sampling("textureOffset(source, at, ivec2(3, -2))"));
  atEveryScale({}, [&](Scene& scene) {
    scene.run(tested, {.disabled = Feature::SampleOffset});
    const Point scale = scaleOf(scene.source);
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, sampledAt(3 / scale.x, -2 / scale.y))));
  });
}

const Setting kUnnormalized{.sampler = {.unnormalized = true}};

TEST(Unnormalized, CoordinatesCountNativeTexels) {
  expectReads(fragment({"color = textureLod(source, gl_FragCoord.xy + 2, 0);"}), shifted(2, 2), kUnnormalized,
              {.unnormalizedBindings = {{0, Source}}});
  expectReads(shader(Stage::Vertex, {"color = textureLod(source, vec2(3.3, 5.3), 0);"}), always({3.3, 5.3}),
              kUnnormalized, {.unnormalizedBindings = {{0, Source}}});
}

TEST(Unnormalized, MayBeSaidOfTheTextureOrOfItsSampler) {
  const Shader tested =
      fragment({"color = textureLod(sampler2D(separateSource, separateSampler), gl_FragCoord.xy, 0);"});
  for (const uint32_t binding : {SeparateSource, SeparateSampler}) {
    expectReads(tested, same, kUnnormalized, {.unnormalizedBindings = {{0, binding}}});
  }
}

TEST(Unnormalized, CoordinatesMadeFromAnIdKeepHostDetail) {
  expectReads(shader(Stage::Compute, {"color = textureLod(source, vec2(p) + 0.5, 0);"}), same, kUnnormalized,
              {.unnormalizedBindings = {{0, Source}}});
}

TEST(Unnormalized, IsImpliedByARectangleImage) {
  const Code code{"color = texture(rectangle, uv);", "layout(binding = 11) uniform sampler2DRect rectangle;"};
  EXPECT_TRUE(patch(fragment(code).words, {}, Rules::Universal).report.features.has(Feature::Unnormalized));
}

TEST(Unnormalized, AndNormalizedTexturesInOneInstructionAreReported) {
  const Shader tested = fragment({"color = read(source, gl_FragCoord.xy) + 0 * read(other, uv);",
                                  "vec4 read(sampler2D image, vec2 at) { return textureLod(image, at, 0); }"});
  const Report report = patch(tested.words, {.unnormalizedBindings = {{0, Source}}}).report;
  EXPECT_EQ(texture(report, Source).reason, Reason::MixedCoordinates);
}

/// The last texel of a gather is the footprint's first corner, half a host texel before the position.
Judge gatheringHostTexels(const Image& pattern, const Mapping& mapping) {
  return [=](Point at, const Texel& texel) {
    const Point place = mapping(at);
    const Point scale = scaleOf(pattern);
    const auto near = [](double corner, double host) { return std::abs(corner + 0.5 - (host - 0.5)) < 0.51; };
    return near(texel[0], place.x * scale.x) && near(texel[1], place.y * scale.y) && texel[2] == texel[0] + 1 &&
           texel[3] == texel[1] + 1;
  };
}

/// Outputs the first and the last corner of the footprint.
Code gathering(const std::string& function, const std::string& arguments) {
  // A texel's exact centre is the edge of a footprint, which samplers round in their own way.
  const std::string place = "(source, at + 0.001 / sourceSize, ";
  const auto gather = [&](const char* component) { return function + place + arguments + component + ")"; };
  return sampling("vec4(" + gather("0") + ".wy, " + gather("1") + ".wy).xzyw");
}

/// The first corner is a native texel before the last, and both have the pixel's phase.
Judge gatheringNativeNeighbours(const Image& pattern, double x, double y) {
  return [=](Point at, const Texel& texel) {
    const auto holds = [&](float hostX, float hostY, Point place) {
      const Texel read{hostX, hostY, static_cast<float>(pattern.info().native.width), 0};
      return comesFrom(read, pattern, place, place);
    };
    return holds(texel[0], texel[1], sampledAt(x, y)(at)) && holds(texel[2], texel[3], sampledAt(x + 1, y + 1)(at));
  };
}

TEST(Gather, ReadsNeighboursANativeTexelApart) {
  inEveryBuild([](const CompileOptions& build) {
    const Shader tested = fragment(gathering("textureGather", ""), build);
    atEveryScale({}, [&](Scene& scene) {
      scene.run(tested);
      EXPECT_TRUE(everyPixel(scene.target, gatheringNativeNeighbours(scene.source, 0, 0)));
    });
  });
}

TEST(Gather, SwitchedOffReadsHostTexels) {
  const Shader tested = fragment(gathering("textureGather", ""));
  atEveryScale({}, [&](Scene& scene) {
    EXPECT_FALSE(scene.run(tested, {.disabled = Feature::Gather}).features.has(Feature::Gather));
    EXPECT_TRUE(everyPixel(scene.target, gatheringHostTexels(scene.source, sampledAt(0, 0))));
  });
}

TEST(Gather, KeepsTheNativeDistanceOfItsOffset) {
  for (const char* offset : {"ivec2(3, -2), ", "ivec2(3, -2) * one, "}) {
    const Shader tested = fragment(gathering("textureGatherOffset", offset));
    atEveryScale({}, [&](Scene& scene) {
      scene.run(tested);
      EXPECT_TRUE(everyPixel(scene.target, gatheringNativeNeighbours(scene.source, 3, -2))) << offset;
      scene.run(tested, {.disabled = Feature::Gather});
      EXPECT_TRUE(everyPixel(scene.target, gatheringHostTexels(scene.source, sampledAt(3, -2)))) << offset;
    });
  }
}

TEST(Gather, KeepsTheNativeDistancesOfFourOffsets) {
  const Shader tested = fragment(
      sampling("textureGatherOffsets(source, at, ivec2[](ivec2(0), ivec2(2, 0), ivec2(-4, 1), ivec2(6, 2)), 0)"));
  for (const float scale : {0.5F, 1.F, 3.F}) {
    const Scene scene({1, scale});
    scene.run(tested);
    EXPECT_TRUE(everyPixel(scene.target, [&](Point at, const Texel& x) {
      const auto holds = [&](float host, double offset) {
        return std::abs(host + 0.5 - (at.x + 8 + offset) * scale) < 0.51;
      };
      return holds(x[0], 0) && holds(x[1], 2) && holds(x[2], -4) && holds(x[3], 6);
    })) << scale;
    scene.run(tested, {.disabled = Feature::Gather});
    EXPECT_TRUE(everyPixel(scene.target, [&](Point at, const Texel& x) {
      const auto near = [&](float host, double offset) {
        return std::abs(host + 1 - (at.x + 8 + offset) * scale) < 0.51;
      };
      return near(x[0], 0) && near(x[1], 2) && near(x[2], -4) && near(x[3], 6);
    })) << scale;
  }
}

/// A pattern that is filtered rightly gives a ramp. Host texels with native weights would give a sawtooth.
void expectSmoothRamp(const Shader& tested) {
  for (const double scale : {1.0, 2.0, 3.0}) {
    const Scene scene({scale});
    EXPECT_TRUE(scene.run(tested).features.has(Feature::Gather));
    // Which host texel stands for a native one is the patcher's choice, but it is the same choice everywhere.
    const Point first{0.5 / scale, 0.5 / scale};
    const Texel start = Picture(scene.target).at(first);
    EXPECT_NEAR(start[0], (first.x + 8) * scale - 0.5, scale / 2) << scale;
    EXPECT_TRUE(everyPixel(scene.target, showing([&](Point at) {
                             return Point{start[0] + (at.x - first.x) * scale, start[1] + (at.y - first.y) * scale};
                           })))
        << scale;
  }
}

const std::string kBilinear = R"(
  float blend(vec4 four, vec2 weight) {
    return dot(four, vec4(1 - weight.x, weight.xx, 1 - weight.x) * vec4(weight.yy, 1 - weight.yy));
  }
  vec4 bilinear(vec2 at, vec2 weight) {
    return vec4(blend(textureGather(source, at, 0), weight), blend(textureGather(source, at, 1), weight), 0, 0);
  })";

TEST(Gather, ThatIsFilteredByHandReadsTheNativeFootprint) {
  // The 1/64 keeps positions away from the edges of footprints, which samplers round in their own way.
  const std::string position = "vec2 texel = gl_FragCoord.xy + 7.5 + 1.0 / 64;";
  for (const char* filter :
       {"vec2 corner = floor(texel); color = bilinear((corner + 1) / sourceSize, texel - corner);",
        "color = bilinear(vec2(ivec2(texel) + 1) / textureSize(source, 0), fract(texel));",
        "vec2 at = (texel + 0.5) / sourceSize; color = bilinear(at, fract(at * sourceSize - 0.5));"}) {
    SCOPED_TRACE(filter);
    inEveryBuild([&](const CompileOptions& build) {
      expectSmoothRamp(fragment({position + filter, kBilinear}, build));
    });
  }
}

TEST(Gather, ThatIsFilteredAtAPositionFromAnImageIsRewritten) {
  const Code code{"vec2 at = texture(other, vec2(0.5)).xy; color = bilinear(at, fract(at * sourceSize));", kBilinear};
  EXPECT_TRUE(patch(fragment(code).words).report.features.has(Feature::Gather));
}

TEST(Gather, ThatIsFilteredByHandMayHaveAnOffset) {
  expectSmoothRamp(fragment({R"(vec2 texel = gl_FragCoord.xy + 4.5 + 1.0 / 64;
                                vec2 at = (floor(texel) + 1) / sourceSize;
                                color.x = blend(textureGatherOffset(source, at, ivec2(3), 0), fract(texel));
                                color.y = blend(textureGatherOffset(source, at, ivec2(3), 1), fract(texel));)",
                             kBilinear}));
}

TEST(Gather, OfDepthComparisonsThatAreFilteredByHandIsRewritten) {
  const Code code{R"(vec2 weight = fract(uv * textureSize(depth, 0) - 0.5);
                     color = vec4(blend(textureGather(depth, uv, 0.5), weight));)",
                  kBilinear + "layout(binding = 11) uniform sampler2DShadow depth;"};
  EXPECT_TRUE(patch(fragment(code).words).report.features.has(Feature::Gather));
}

}  // namespace
}  // namespace renderscale::test
