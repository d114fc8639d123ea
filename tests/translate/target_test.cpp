// Where resources land in each language, and which names they keep.
#include <gmock/gmock.h>

#include "translate/conversions.hpp"

namespace renderscale::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Two sets whose bindings overlap, an array that reaches over the next binding, and push constants.
constexpr std::string_view kCrowded = R"(#version 450
layout(set = 0, binding = 0) uniform sampler2D layers[2];
layout(set = 0, binding = 1) uniform sampler2D mask;
layout(set = 1, binding = 0) uniform sampler2D grain;
layout(set = 0, binding = 4) uniform Grading { vec4 tint; };
layout(push_constant) uniform Push { vec4 bias; } push;
layout(location = 0) out vec4 color;
void main() {
  vec2 at = gl_FragCoord.xy;
  color = (texture(layers[1], at) + texture(mask, at) + texture(grain, at)) * tint + push.bias;
}
)";

/// Such as "mask t2" or "Grading b4 space 1".
std::string describe(const Resource& resource) {
  return resource.name + ' ' + std::string(name(resource.point)) +
         (resource.index ? std::to_string(*resource.index) : "") +
         (resource.space == 0 ? "" : " space " + std::to_string(resource.space));
}

std::vector<std::string> placesOf(const Translation& translation) {
  std::vector<std::string> places;
  for (const Resource& resource : translation.target.value().resources) places.push_back(describe(resource));
  return places;
}

std::string tableOf(const Translation& translation) { return describe(translation.target.value().table.value()); }

TranslateOptions withTable(Language output, const TablePlacement& table) {
  TranslateOptions how = conversion("a.frag", output);
  how.patch->table = table;
  return how;
}

std::string forOpenGl(std::string_view source, const std::string& path = "a.frag") {
  TranslateOptions how = rewriting(path, Language::Glsl, Environment::OpenGl);
  how.patch.emplace();
  return translated(source, how).bytes;
}

TEST(Target, IsAbsentForVulkan) { EXPECT_FALSE(translated(kCrowded, conversion("a.frag", Language::Glsl)).target); }

TEST(Target, MslRefusesAnUnsizedArray) {
  constexpr std::string_view kBindless = R"(#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D scenes[];
layout(location = 0) flat in int scene;
layout(location = 0) out vec4 color;
void main() { color = texture(scenes[scene], vec2(0)); }
)";
  EXPECT_THAT(errorOf(kBindless, conversion("a.frag", Language::Msl)), HasSubstr("a length for the array 'scenes'"));
}

TEST(Target, GlslSpellsABuiltInOrRefusesIt) {
  EXPECT_THAT(
      forOpenGl("#version 450\nlayout(quads) in; void main() { gl_Position = vec4(gl_PatchVerticesIn); }", "a.tese"),
      HasSubstr("float(gl_PatchVerticesIn)"));
  constexpr std::string_view kShader = R"(#version 450
#extension GL_NV_shader_sm_builtins : require
layout(location = 0) out uint color;
void main() { color = gl_SMIDNV; }
)";
  EXPECT_THAT(errorOf(kShader, rewriting("a.frag", Language::Glsl)), HasSubstr("the built-in SMIDNV"));
}

TEST(Target, HlslNamesTheBuiltInThatItLacks) {
  EXPECT_THAT(errorOf("#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;\n"
                      "void main() { gl_Position = vec4(gl_InvocationID); }",
                      conversion("a.geom", Language::Hlsl)),
              testing::AllOf(HasSubstr(".geom shaders"), HasSubstr("InvocationId")));
  EXPECT_THAT(
      errorOf("#version 460\nvoid main() { gl_Position = vec4(gl_DrawID); }", conversion("a.vert", Language::Hlsl)),
      HasSubstr("DrawIndex"));
}

TEST(Target, MetalListsTheBuffersThatTheLanguageAdds) {
  const Translation kernel = translated(R"(#version 450
layout(binding = 0, r32ui) uniform uimage2D counts;
layout(binding = 1) readonly buffer Items { uint items[]; };
void main() { imageAtomicAdd(counts, ivec2(0), uint(items.length())); })",
                                        conversion("a.comp", Language::Msl));
  EXPECT_THAT(placesOf(kernel), testing::IsSupersetOf({"spvBufferSizeConstants buffer25", "counts_atomic buffer0"}));
  const Translation control = translated(
      "#version 450\nlayout(vertices = 3) out;\n"
      "void main() { gl_TessLevelOuter[0] = 1; gl_out[gl_InvocationID].gl_Position = vec4(1); }",
      conversion("a.tesc", Language::Msl));
  EXPECT_THAT(placesOf(control),
              testing::IsSupersetOf({"spvOut buffer28", "spvIndirectParams buffer29", "spvTessLevel buffer26"}));
}

TEST(Target, OpenGlUnitsNeverOverlap) {
  const Translation result = translated(kCrowded, withTable(Language::OpenGlGlsl, TableAtBinding{{3, 4}}));
  EXPECT_THAT(placesOf(result),
              ElementsAre("layers texture_unit0", "mask texture_unit2", "Grading uniform_block4", "grain texture_unit3",
                          "RenderScaleTableFrag uniform_block5", "push uniform"));
  EXPECT_EQ(tableOf(result), "RenderScaleTableFrag uniform_block5");
  EXPECT_THAT(result.bytes, HasSubstr("layout(binding = 5, std140) uniform RenderScaleTableFrag"));
  EXPECT_THAT(result.bytes, HasSubstr("layout(binding = 3) uniform sampler2D grain"));
}

TEST(Target, Direct3D11RegistersNeverOverlap) {
  TranslateOptions how = withTable(Language::Hlsl, TableAtBinding{{3, 4}});
  how.output.shaderModel = 50;
  const Translation result = translated(kCrowded, how);
  EXPECT_THAT(placesOf(result),
              ElementsAre("layers t0", "_layers_sampler s0", "mask t2", "_mask_sampler s2", "Grading b4", "grain t3",
                          "_grain_sampler s3", "RenderScaleTable b5", "Push b0"));
  for (const char* declaration :
       {"cbuffer RenderScaleTable : register(b5)", "cbuffer Push : register(b0)", "_grain_sampler : register(s3)"})
    EXPECT_THAT(result.bytes, HasSubstr(declaration));
}

TEST(Target, Direct3D12KeepsSetsAsSpaces) {
  const Translation result = translated(kCrowded, withTable(Language::Hlsl, TableAtBinding{{3, 4}}));
  EXPECT_EQ(tableOf(result), "RenderScaleTable b4 space 3");
  EXPECT_THAT(result.bytes, HasSubstr("cbuffer RenderScaleTable : register(b4, space3)"));
}

TEST(Target, MetalIndicesAreThoseInTheText) {
  const Translation result = translated(kCrowded, conversion("a.frag", Language::Msl));
  ASSERT_EQ(result.target.value().resources.size(), 9U);
  EXPECT_EQ(result.target->table.value().point, BindPoint::Buffer);
  EXPECT_THAT(result.bytes, HasSubstr(' ' + result.target->entryPoint + '('));
  for (const Resource& resource : result.target->resources) {
    EXPECT_THAT(result.bytes, HasSubstr(resource.name + " [[" + std::string(name(resource.point)) + '(' +
                                        std::to_string(resource.index.value()) + ")]]"));
  }
}

TEST(Target, MetalKeepsHlslRegistersOfOneNumberApart) {
  constexpr std::string_view kSource = R"(
cbuffer Values : register(b0) { float4 value; };
RWStructuredBuffer<float4> sums : register(u0);
[numthreads(1, 1, 1)] void main() { sums[0] += value; })";
  const Translation result = translated(kSource, conversion("a.comp.hlsl", Language::Msl));
  EXPECT_THAT(result.bytes, testing::AllOf(HasSubstr("[[buffer(0)]]"), HasSubstr("[[buffer(1)]]")));
}

TEST(Target, NamesTheBufferThatHoldsTheTable) {
  EXPECT_EQ(tableOf(translated(kCrowded, withTable(Language::Hlsl, TableInBuffer{{0, 4}, 32}))), "Grading b4");
  EXPECT_EQ(tableOf(translated(kCrowded, withTable(Language::Hlsl, TableInPushConstants{16}))), "Push b0");
  EXPECT_EQ(tableOf(translated(kCrowded, withTable(Language::Essl, TableInPushConstants{16}))), "push uniform");
}

TEST(OpenGlSource, GainsNoLocationsOrBindings) {
  const std::string text = forOpenGl(R"(#version 450
uniform sampler2D first, second;
uniform vec4 tint;
in vec2 uv;
out vec4 color;
void main() { color = texture(first, uv) + texture(second, uv) * tint; })");
  EXPECT_THAT(text, HasSubstr("\nuniform sampler2D second;"));
  EXPECT_THAT(text, HasSubstr("layout(binding = 20, std140) uniform RenderScaleTableFrag"));
  EXPECT_EQ(text.find("layout"), text.rfind("layout")) << "only the table has one";
}

TEST(OpenGlSource, KeepsTheLocationsAndBindingsThatExtensionsGaveIt) {
  const std::string text = forOpenGl(R"(#version 330
#extension GL_ARB_shading_language_420pack : require
#extension GL_ARB_separate_shader_objects : require
layout(binding = 5) uniform sampler2D scene;
layout(location = 3) in vec2 uv;
out vec4 color;
void main() { color = texture(scene, uv); })");
  EXPECT_THAT(text, HasSubstr("layout(binding = 5) uniform sampler2D scene;"));
  EXPECT_THAT(text, HasSubstr("layout(location = 3) in vec2 uv;"));
}

TEST(OpenGlSource, WithAnExternalSamplerIsRefused) {
  constexpr std::string_view kSource = R"(#version 100
#extension GL_OES_EGL_image_external : require
uniform samplerExternalOES video;
void main() { gl_FragColor = texture2D(video, gl_FragCoord.xy); })";
  EXPECT_THAT(errorOf(kSource, conversion("a.frag", Language::Glsl, Environment::OpenGl)),
              HasSubstr("samplerExternalOES"));
}

TEST(OpenGlSource, WithWholePixelCentresKeepsThemAndStaysNative) {
  const std::string declaration = "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;";
  const std::string source = "#version 330\n" + declaration + "\nout vec4 c;\nvoid main() { c = gl_FragCoord; }";
  const Translation result = translated(source, conversion("a.frag", Language::Glsl, Environment::OpenGl));
  EXPECT_THAT(result.bytes, HasSubstr(declaration));
  EXPECT_FALSE(result.report.value().scalable());
}

TEST(OpenGlSource, KeepsBuiltInsThatSpirvLacks) {
  const std::string text = forOpenGl(R"(#version 130
#extension GL_ARB_explicit_attrib_location : require
layout(location = 2) in vec4 corner;
void main() { gl_Position = corner * gl_DepthRange.far; })",
                                     "a.vert");
  EXPECT_THAT(text, HasSubstr("#version 330"));
  EXPECT_THAT(text, HasSubstr("corner * gl_DepthRange.far"));
}

TEST(OpenGlSource, IsRefusedWhereItWouldComeOutWrong) {
  const auto error = [](std::string_view source, Language language) {
    return errorOf(source, rewriting("a.frag", language, Environment::OpenGl));
  };
  EXPECT_THAT(
      error("#version 420\nlayout(binding = 0) uniform atomic_uint n;\nvoid main() { atomicCounterIncrement(n); }",
            Language::Glsl),
      HasSubstr("atomic counters"));
  EXPECT_THAT(error("#version 120\nvoid main() { gl_FragColor = gl_Color; }", Language::Essl),
              HasSubstr("compatibility"));
  EXPECT_THAT(error("#version 330 compatibility\nvoid main() { gl_FragColor = gl_Color; }", Language::Glsl),
              HasSubstr("compatibility"));
  EXPECT_THAT(error("#version 330\nuniform sampler2DRect s;\nout vec4 c;\nvoid main() { c = texture(s, vec2(1)); }",
                    Language::Msl),
              HasSubstr("unknown_texture_type"));
}

TEST(Blocks, GetAnInstanceNameWhereALocalCouldHideAMember) {
  constexpr std::string_view kSource = R"(#version 450
layout(binding = 0) uniform Grading { vec4 tint; };
layout(location = 0) out vec4 color;
void main() { vec4 before = tint; { vec4 tint = before * before; color = tint; } color += tint; })";
  EXPECT_THAT(translated(kSource, rewriting("a.frag", Language::Glsl)).bytes, HasSubstr("color += grading.tint;"));
}

TEST(CArray, HasAnIdentifierForItsName) {
  TranslateOptions how = conversion("a.frag", Language::CArray);
  how.output.arrayName = "3d[]={};\n//\xC3\xA9";
  EXPECT_THAT(translated(kCrowded, how).bytes, HasSubstr("uint32_t _3d___________[] = {\n    0x07230203,"));
}

}  // namespace
}  // namespace renderscale::test
