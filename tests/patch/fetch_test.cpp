// Fetches and image loads, on each kind of image and in each stage.
#include <regex>

#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

TEST(Fetch, CopiesEveryTexelAcrossTheWidestImage) {
  for (const double scale : {1.1, 3.0, 5.0, 7.0}) {
    for (const Stage stage : {Stage::Fragment, Stage::Compute}) {
      const Size native{static_cast<uint32_t>(16384 / scale), 1};
      const Scene scene({scale}, {native, native});
      scene.run(shader(stage, kCopy));
      EXPECT_TRUE(Picture(scene.target).texels() == Picture(scene.source).texels()) << scale;
    }
  }
}

TEST(Fetch, ReadsTheOriginalsTexelAtAPhaseOfOne) {
  const Shader flipped = fragment({"color = texelFetch(source, ivec2(p.x, 47 - int(gl_FragCoord.y - 0.5)), 0);"});
  const Setting setting{{64, 48}, {64, 48}};
  const Scene original({1}, setting);
  original.runUnpatched(flipped);
  const Scene patched({1}, setting);
  patched.run(flipped);
  EXPECT_TRUE(Picture(patched.target).texels() == Picture(original.target).texels());
}

TEST(Fetch, JustOutOfBoundsStaysSo) {
  const Judge outOfBounds = [](Point, const Texel& texel) { return texel[2] == 0; };
  // These floats put the phase at the very edge that faces the image.
  for (const std::string place : {"720, 0", "-1, 0", "0, 4", "720 + 0 * gl_FragCoord.x, 0",
                                  "floor(-1e-7 * gl_FragCoord.x), 0", "0x40000000 + p.x, 0", "-0x7fffffff + p.x, 0"}) {
    SCOPED_TRACE(place);
    expectPixels(fragment({"color = texelFetch(source, ivec2(" + place + "), 0);"}), outOfBounds, {.source = {720, 4}});
  }
}

TEST(Fetch, OfALevelsLastTexelStaysInBounds) {
  // At 0.75x, level 4 of 100x60 has 4x2 texels for the native 6x3.
  const Shader last = fragment({"color = texelFetch(source, ivec2(vec2(5.999, 2.999) + 0 * uv), 4);"});
  atEveryScale({.source = {100, 60}, .levels = 5}, [&](Scene& scene) {
    scene.run(last);
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, always({5.999, 2.999}), {.level = 4})));
  });
}

TEST(Fetch, UsesTheScaleOfItsLevel) {
  for (const char* level : {"3", "one + 2"}) {
    const Shader copy = fragment({std::string("color = texelFetch(source, p, ") + level + ");"});
    atEveryScale({.source = {100, 60}, .levels = 4}, [&](Scene& scene) {
      scene.run(copy);
      EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, same, {.level = 3}))) << level;
    });
  }
}

TEST(Fetch, TreatsALevelThatShrankToOneRowAsOneRow) {
  const Shader copy = fragment({"color = texelFetch(source, p, 3);"});
  atEveryScale({.source = {100, 3}, .levels = 4}, [&](Scene& scene) {
    scene.run(copy);
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, same, {.level = 3})));
  });
}

TEST(Fetch, ScalesItsOffsetButNotItsLayerOrLevel) {
  inEveryBuild([](const CompileOptions& build) {
    const Shader offset = fragment({"color = texelFetchOffset(layered, ivec3(p, 2), 1, ivec2(3, -2));"}, build);
    atEveryScale({.levels = 2}, [&](Scene& scene) {
      scene.run(offset);
      EXPECT_TRUE(everyPixel(scene.target, reading(scene.layered, shifted(3, -2), {.level = 1, .layer = 2})));
    });
  });
}

TEST(Fetch, KeepsItsSampleIndex) {
  const Shader paintSamples = fragment({"color = vec4(p, sourceSize.x, gl_SampleID - 2);"});
  const Shader copy = fragment(
      {"color = texelFetch(multisampled, p + 1, 2);", "layout(binding = 11) uniform sampler2DMS multisampled;"});
  atEveryScale({}, [&](Scene& scene) {
    ImageInfo info = scene.source.info();
    info.samples = VK_SAMPLE_COUNT_4_BIT;
    Pass painting = scene.pass(paintSamples);
    painting.target = Image(testDevice(), info);
    run(testDevice(), painting);  // makes sample 2 a pattern, and the others not
    scene.descriptors.push_back(combinedSampler(FirstFreeBinding, {*painting.target}, scene.sampler));
    scene.run(copy);
    EXPECT_TRUE(everyPixel(scene.target, reading(*painting.target, shifted(1, 1))));
  });
}

TEST(Fetch, FromAStorageImageIsScaledToo) {
  for (const Stage stage : {Stage::Fragment, Stage::Compute}) {
    expectReads(shader(stage, {"color = imageLoad(storageSource, p.yx + 2);"}), [](Point at) {
      return Point{at.y + 2, at.x + 2};
    });
  }
}

TEST(Fetch, FromAStorageArrayKeepsItsLayer) {
  const Shader copy = fragment({"color = imageLoad(layers, ivec3(p, 2));",
                                "layout(binding = 11, rgba32f) uniform readonly image2DArray layers;"});
  atEveryScale({}, [&](Scene& scene) {
    scene.descriptors.push_back(storageImage(FirstFreeBinding, {scene.layered}));
    scene.run(copy);
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.layered, same, {.layer = 2})));
  });
}

TEST(Fetch, TakesUnsignedCoordinatesAndLevels) {
  Assembly module = Assembly::copy();
  module.declare("%uint = OpTypeInt 32 0\n %uvec2 = OpTypeVector %uint 2\n %level = OpConstant %uint 0");
  module.replace("OpConvertFToS %ivec2", "OpConvertFToU %uvec2").replace("Lod %zero", "Lod %level");
  expectReads(module.fragment(), same);
}

TEST(Fetch, NeedsNoLevelOperand) { expectReads(Assembly::copy().replace("Lod %zero", "").fragment(), same); }

TEST(Fetch, ReadsTheTexelsCentreInStagesWithoutPixels) {
  for (const Stage stage : kVertexStages) {
    expectReads(shader(stage, kCopy), always({3.5, 5.5}));
    expectReads(shader(stage, {"color = imageLoad(storageSource, 9 - p);"}), always({6.5, 4.5}));
  }
}

TEST(Fetch, IsRewrittenInMeshAndRayTracingStages) {
  for (const Stage stage : kUnrunStages) {
    const Report report = patch(shader(stage, kCopy).words).report;
    EXPECT_EQ(report.features, Feature::TexelFetch);
    EXPECT_TRUE(texture(report, Source).slot.has_value());
  }
}

/// Turns the one sparse instruction into its plain form, which lavapipe can run.
Words withoutResidency(const Words& words) {
  Assembly module(disassemble(words));
  module.replace("OpCapability SparseResidency", "").declare("%resident = OpConstant %int 0");
  return assemble(std::regex_replace(module.text(), std::regex(R"((\S+) = OpImageSparse(\w+) (\S+) (.*))"),
                                     "%dense = OpImage$2 %v4float $4\n $1 = OpCompositeConstruct $3 %resident %dense"));
}

TEST(Fetch, IsScaledAlikeWhenSparse) {
  const std::string sparse = "#extension GL_ARB_sparse_texture2 : require";
  const Shader fetch = fragment({"sparseTexelFetchOffsetARB(layered, ivec3(p, 2), 1, ivec2(3, -2), color);", sparse});
  const Shader load = fragment({"sparseImageLoadARB(storageSource, p, color);", sparse});
  EXPECT_TRUE(patch(fetch.words).report.changed);
  EXPECT_TRUE(patch(load.words).report.changed);
  atEveryScale({.levels = 2}, [&](Scene& scene) {
    scene.runLowered(fetch, {}, withoutResidency);
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.layered, shifted(3, -2), {.level = 1, .layer = 2})));
    scene.runLowered(load, {}, withoutResidency);
    EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, same)));
  });
}

TEST(Fetch, IsScaledAlikeOnRectangleImages) {
  Assembly module = Assembly::copy();
  module.insertBefore("OpMemoryModel", "OpCapability SampledRect").replace("%float 2D", "%float Rect");
  const Shader tested = module.replace("Lod %zero", "").fragment();
  EXPECT_TRUE(patch(tested.words, {}, Rules::Universal).report.changed);
  const Scene scene({1.5, 2});
  scene.runLowered(tested, {}, [](const Words& words) {  // Vulkan has no rectangle images
    return Assembly(disassemble(words)).replace("OpCapability SampledRect", "").replace(" Rect ", " 2D ").words();
  });
  EXPECT_TRUE(everyPixel(scene.target, reading(scene.source, same)));
}

TEST(Fetch, LeavesImagesThatAreNotTwoDimensionalAlone) {
  const Code code{R"(color = texelFetch(line, p.x, 0) + texelFetch(volume, p.xyx, 0) + texelFetch(texels, p.x) +
                             imageLoad(cube, p.xyx) + textureSize(volume, 0).x;)",
                  R"(layout(binding = 11) uniform sampler1D line;
                     layout(binding = 12) uniform sampler3D volume;
                     layout(binding = 13) uniform samplerBuffer texels;
                     layout(binding = 14, rgba8) uniform readonly imageCube cube;)"};
  const Report report = patch(shader(Stage::Vertex, code).words, {.disabled = Feature::ScreenEdge}).report;
  EXPECT_FALSE(report.changed);
  for (const uint32_t binding : {11U, 12U, 13U, 14U}) {
    EXPECT_EQ(texture(report, binding).reason, Reason::NotTwoDimensional);
    EXPECT_EQ(texture(report, binding).slot, std::nullopt);
  }
}

TEST(Fetch, FromAnInputAttachmentNeedsNoRewriteAndKeepsItScalable) {
  const Words words = compile(Stage::Fragment, R"(#version 450
    layout(input_attachment_index = 0, binding = 0) uniform subpassInput previous;
    layout(location = 0) out vec4 color;
    void main() { color = subpassLoad(previous); })");
  const Report report = patch(words).report;
  EXPECT_FALSE(report.changed);
  for (const Texture& each : report.textures) EXPECT_EQ(each.reason, std::nullopt);
}

}  // namespace
}  // namespace renderscale::test
