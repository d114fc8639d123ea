// What the patcher adds must be something that the output's language and API have.
#include <gmock/gmock.h>

#include "translate/conversions.hpp"

namespace renderscale::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kPassThrough = R"(#version 450
layout(location = 0) in vec4 position;
void main() { gl_Position = position; })";

constexpr std::string_view kSprite = R"(#version 450
layout(binding = 0) uniform sampler2D atlas;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(atlas, uv); })";

constexpr std::string_view kScanlines = R"(#version 450
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Push { float frequency; };
layout(location = 0) out vec4 color;
void main() { color = vec4(sin(gl_FragCoord.y * frequency)); })";

struct Dialect {
  Language language;
  uint32_t version;
  Flags<Feature> lacks{};
};

TEST(Rewrites, AreLeftOutOnlyWhereTheLanguageLacksWhatTheyNeed) {
  const Flags<Feature> legacy{Feature::TexelCopy, Feature::ScreenEdge};
  for (const auto& [language, version, lacks] :
       {Dialect{Language::Essl, 100, legacy | Feature::PixelCentre}, Dialect{Language::Essl, 300},
        Dialect{Language::OpenGlGlsl, 110, legacy}, Dialect{Language::OpenGlGlsl, 120, legacy},
        Dialect{Language::OpenGlGlsl, 130}, Dialect{Language::Hlsl, 40}, Dialect{Language::Msl, 12}}) {
    for (const auto& [path, source, feature] :
         {std::tuple("a.vert", kPassThrough, Feature::ScreenEdge), std::tuple("a.frag", kSprite, Feature::TexelCopy),
          std::tuple("a.frag", kScanlines, Feature::PixelCentre)}) {
      SCOPED_TRACE(std::string(name(language)) + ' ' + std::to_string(version) + ' ' + std::string(name(feature)));
      TranslateOptions how = conversion(path, language);
      how.output = {language, version, version, version, version};
      const Translation result = translated(source, how);
      EXPECT_EQ(result.report.value().features.has(feature), !lacks.has(feature));
      EXPECT_THAT(result.bytes, Not(HasSubstr("#extension")));
    }
  }
}

TEST(Rewrites, KeepTheIndexOfAnImageConstantForEssl310) {
  const TranslateOptions how = conversion("a.comp", Language::Glsl, Environment::OpenGl);
  // The first store is rewritten in its place, and the second in a function.
  for (const std::string lanes : {"xy", "yx"}) {
    const Translation result = translated(R"(#version 310 es
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform highp image2D results[2];
void main() { imageStore(results[1], ivec2(gl_GlobalInvocationID.)" +
                                              lanes + "), vec4(1)); }",
                                          how);
    EXPECT_TRUE(result.report.value().features.has(Feature::ImageStore));
    EXPECT_THAT(result.bytes, testing::AllOf(HasSubstr("#version 310 es"), HasSubstr("imageStore(results[1]")));
    TranslateOptions again = how;
    again.patch.reset();
    EXPECT_EQ(errorOf(result.bytes, again), "") << result.bytes;
  }
}

std::string shadowShader(const std::string& expression) {
  return "#version 450\nlayout(binding = 0) uniform sampler2DShadow shadow;\nlayout(binding = 1) uniform sampler2D "
         "scene;\n"
         "layout(location = 0) in vec3 at;\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(" +
         expression + "); }";
}

TEST(Rewrites, AskAShadowForItsLevelOnlyInShaderModel68) {
  TranslateOptions how = conversion("a.frag", Language::Hlsl);
  const std::string source = shadowShader("textureOffset(shadow, at, ivec2(1, 0))");
  EXPECT_THAT(translated(source, how).bytes, Not(HasSubstr("CalculateLevelOfDetail")));
  how.output.shaderModel = 68;
  EXPECT_THAT(translated(source, how).bytes, HasSubstr("CalculateLevelOfDetail"));
}

TEST(Versions, ThatLackWhatTheShaderUsesAreRefused) {
  const auto error = [](const std::string& expression, Language language, uint32_t version) {
    TranslateOptions how = rewriting("a.frag", language);
    how.output = {language, version, version, version, version};
    return errorOf(shadowShader(expression), how);
  };
  EXPECT_THAT(error("dFdxFine(at.x)", Language::Hlsl, 41), HasSubstr("ddx_fine needs shader model 5.0"));
  EXPECT_EQ(error("dFdxFine(at.x)", Language::Hlsl, 50), "");
  EXPECT_THAT(error("textureQueryLod(shadow, at.xy).x", Language::Hlsl, 51), HasSubstr("6.8"));
  EXPECT_THAT(error("textureLod(shadow, at, 2)", Language::Hlsl, 51), HasSubstr("with a level"));
  EXPECT_EQ(error("textureLod(shadow, at, 0)", Language::Hlsl, 51), "");
  EXPECT_THAT(
      error("textureGatherOffsets(scene, at.xy, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)))", Language::Hlsl, 51),
      HasSubstr("four offsets"));
  EXPECT_THAT(error("bitCount(int(at.x))", Language::Essl, 300), HasSubstr("bitCount"));
  EXPECT_THAT(error("bitCount(int(at.x))", Language::OpenGlGlsl, 330), HasSubstr("bitCount"));
  EXPECT_EQ(error("bitCount(int(at.x))", Language::OpenGlGlsl, 400), "");
}

TEST(Rewrites, IndexTheTableOnlyAsEssl100Allows) {
  for (const TablePlacement& table : {TablePlacement{}, TablePlacement{TableInPushConstants{16}}}) {
    TranslateOptions how = conversion("a.frag", Language::Essl);
    how.output.esslVersion = 100;
    how.patch->table = table;
    const std::string text = translated(R"(#version 450
layout(push_constant) uniform Push { vec4 tint; };
layout(location = 0) out vec4 color;
void main() { color = gl_FragCoord * tint; })",
                                        how)
                                 .bytes;
    EXPECT_THAT(text, testing::AllOf(HasSubstr("renderScale[0]"), Not(testing::ContainsRegex("\\[[a-z_]{2,}\\]"))));
  }
}

TEST(Versions, OfEsslAskForClipDistances) {
  EXPECT_THAT(
      translated("#version 450\nvoid main() { gl_ClipDistance[0] = 1; }", rewriting("a.vert", Language::Essl)).bytes,
      HasSubstr("#version 320 es\n#extension GL_EXT_clip_cull_distance : require\n"));
}

/// Its table is a storage buffer, since the array's length is not known.
Translation withOpenArray(const std::string& path, Language language, const std::string& declarations = "") {
  return translated(R"(#version 450
layout(constant_id = 0) const int kCount = 2;
layout(binding = 3) uniform sampler2D layers[kCount];
layout(location = 0) out vec4 color;
)" + declarations + "\nvoid main() { color = vec4(textureSize(layers[1], 0), 0, 0); }",
                    conversion(path, language));
}

uint32_t tableIndex(const Translation& translation, BindPoint point) {
  const Resource table = translation.target.value().table.value();
  EXPECT_EQ(table.point, point);
  EXPECT_EQ(translation.report.value().table.value().binding, table.index);
  EXPECT_THAT(translation.bytes,
              testing::ContainsRegex("binding = " + std::to_string(table.index.value()) + ",.* " + table.name));
  return table.index.value();
}

TEST(OpenGlTable, OfStorageKeepsToTheGuaranteedBindings) {
  EXPECT_EQ(tableIndex(withOpenArray("a.frag", Language::OpenGlGlsl), BindPoint::StorageBlock), 7U);
  EXPECT_EQ(tableIndex(withOpenArray("a.vert", Language::OpenGlGlsl), BindPoint::StorageBlock), 6U);
  EXPECT_EQ(tableIndex(withOpenArray("a.frag", Language::Essl), BindPoint::StorageBlock), 3U) << "beside texture 3";
  EXPECT_EQ(tableIndex(withOpenArray("a.vert", Language::Essl), BindPoint::StorageBlock), 2U);
}

TEST(OpenGlTable, AvoidsTheShadersOwnBuffers) {
  const Translation crowded = withOpenArray("a.frag", Language::OpenGlGlsl, "layout(binding = 7) buffer B { int b; };");
  EXPECT_EQ(tableIndex(crowded, BindPoint::StorageBlock), 5U);
  EXPECT_EQ(crowded.warnings, "");

  const Translation full = withOpenArray("a.frag", Language::Essl, "layout(binding = 0) buffer B { int b; } all[4];");
  EXPECT_EQ(tableIndex(full, BindPoint::StorageBlock), 4U);
  EXPECT_THAT(full.warnings, HasSubstr("past those that OpenGL guarantees"));

  const auto uniformIndex = [](const std::string& declaration) {
    const std::string source = "#version 450\n" + declaration + "\nvoid main() { gl_Position = vec4(1); }";
    return tableIndex(translated(source, conversion("a.vert", Language::OpenGlGlsl)), BindPoint::UniformBlock);
  };
  EXPECT_EQ(uniformIndex("layout(binding = 16) uniform sampler2D heights;"), 16U);
  EXPECT_EQ(uniformIndex("layout(binding = 16) uniform Camera { vec4 eye; };"), 15U);
}

TEST(OpenGlTable, IsFoundInAModuleWithSeveralEntryPoints) {
  constexpr std::string_view kModule = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %idle "idle"
OpEntryPoint Fragment %shade "shade" %position %color
OpExecutionMode %shade OriginUpperLeft
OpDecorate %position BuiltIn FragCoord
OpDecorate %color Location 0
%void = OpTypeVoid
%Main = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%Input = OpTypePointer Input %vec4
%Output = OpTypePointer Output %vec4
%position = OpVariable %Input Input
%color = OpVariable %Output Output
%idle = OpFunction %void None %Main
%idleStart = OpLabel
OpReturn
OpFunctionEnd
%shade = OpFunction %void None %Main
%shadeStart = OpLabel
%pixel = OpLoad %vec4 %position
OpStore %color %pixel
OpReturn
OpFunctionEnd)";
  const TranslateOptions how = conversion("a.frag.spvasm", Language::OpenGlGlsl, Environment::Vulkan12);
  EXPECT_LT(tableIndex(translated(kModule, how), BindPoint::UniformBlock), 24U);
}

}  // namespace
}  // namespace renderscale::test
