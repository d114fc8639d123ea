#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>

#include <gmock/gmock.h>

#include "translate/conversions.hpp"

namespace renderscale::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kPlainShader = R"(#version 450
layout(location = 0) out vec4 color;
void main() { color = gl_FragCoord; }
)";

const TranslateOptions kToSpirv = conversion("a.frag", Language::Spirv);

TranslateOptions unpatched(const std::string& input, Language output) {
  TranslateOptions how = conversion(input, output);
  how.patch.reset();
  return how;
}

std::string binary() { return translated(kPlainShader, unpatched("a.frag", Language::Spirv)).bytes; }

TEST(FileNames, GiveLanguageAndStage) {
  const auto kindOf = [](const char* path) { return std::pair(fileKind(path).language, fileKind(path).stage); };
  using Kind = std::pair<std::optional<Language>, std::optional<Stage>>;
  EXPECT_EQ(kindOf("a.frag"), Kind(Language::Glsl, Stage::Fragment));
  EXPECT_EQ(kindOf("A.VERT.HLSL"), Kind(Language::Hlsl, Stage::Vertex));
  EXPECT_EQ(kindOf("a.comp.glsl"), Kind(Language::Glsl, Stage::Compute));
  EXPECT_EQ(kindOf("b.frag/a.spv"), Kind(Language::Spirv, std::nullopt));
  EXPECT_EQ(kindOf("a.metal"), Kind(Language::Msl, std::nullopt));
  EXPECT_EQ(kindOf("a.msl"), Kind(Language::Msl, std::nullopt));
  EXPECT_EQ(kindOf("spv"), Kind());
}

TEST(FileNames, FollowTheCustomsOfOpenGlAndDirect3d) {
  const auto expect = [](Language language, std::optional<Stage> stage, std::initializer_list<const char*> paths) {
    for (const char* path : paths) {
      EXPECT_EQ(fileKind(path).language, language) << path;
      EXPECT_EQ(fileKind(path).stage, stage) << path;
    }
  };
  expect(Language::Glsl, Stage::Fragment,
         {"a.fs", "a.FSH", "a.fp", "a.glslf", "a_fs.glsl", "fragment.glsl", "0_1_ps.txt"});
  expect(Language::Glsl, Stage::Vertex, {"a.vs", "a.vsh", "a.vs.glsl", "a-vert.glsl", "a_ps.vert", "0_1_vs.txt"});
  expect(
      Language::Hlsl, Stage::Fragment,
      {"a.ps", "a.ps.hlsl", "a_ps.hlsl", "ps_a.fx", "BlurPS.hlsl", "PSBlur.hlsl", "PixelShader.hlsl", "a_ps_5_0.hlsl"});
  expect(Language::Hlsl, std::nullopt,
         {"a.fx", "maps.hlsl", "vs_ps.hlsl", "copy_ms.hlsl", "pixel_art.hlsl", "mesh.hlsl"});
  expect(Language::Spirv, std::nullopt, {"a_ps.spv"});
}

TEST(FileNames, KeepTheStageInAnotherLanguage) {
  EXPECT_EQ(withLanguage("a_ps.fx", Language::Msl), "a_ps.metal");
  EXPECT_EQ(withLanguage("a.vs", Language::Glsl), "a.vs.glsl");
  EXPECT_EQ(withLanguage("x/a.frag", Language::Spirv), "x/a.frag.spv");
  EXPECT_EQ(withLanguage("a.frag.spv", Language::Hlsl), "a.frag.hlsl");
  EXPECT_EQ(withLanguage("a.frag", Language::OpenGlGlsl), "a.frag");
  EXPECT_EQ(withLanguage("a.bin", Language::CArray), "a.bin.h");
}

TEST(SourceText, IsTheSameHoweverItWasSaved) {
  TranslateOptions how = kToSpirv;
  how.input.debugInfo = true;  // puts the text itself into the module
  const std::string clean = translated(kPlainShader, how).bytes;
  for (const std::string_view lineEnd : {"\r\n", "\r"}) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : kPlainShader) saved += c == '\n' ? std::string(lineEnd) : std::string(1, c);
    EXPECT_EQ(translated(saved, how).bytes, clean);
  }
}

TEST(SourceText, MayHaveAccentsInComments) {
  EXPECT_EQ(translated("// d\xC3\xA9j\xE0\n" + std::string(kPlainShader), kToSpirv).bytes,
            translated(kPlainShader, kToSpirv).bytes);
}

TEST(SourceText, ThatCannotBeReadNamesTheCause) {
  EXPECT_THAT(errorOf({"\xFF\xFE#\0v\0", 6}, kToSpirv), HasSubstr("UTF-16"));
  EXPECT_THAT(errorOf("", kToSpirv), HasSubstr("empty"));
  EXPECT_THAT(errorOf(std::string(kMaxSourceBytes + 1, ' '), kToSpirv), HasSubstr("8 MiB"));
  EXPECT_THAT(errorOf(kPlainShader, conversion("a.glsl", Language::Spirv)), HasSubstr("stage"));
  EXPECT_THAT(errorOf(kPlainShader, conversion("a.metal", Language::Spirv)), HasSubstr("msl"));
}

TEST(Diagnostics, GiveFileAndLine) {
  EXPECT_THAT(errorOf("#version 450\nvoid main() {\n  nothing = 1;\n}", conversion("my: 1.frag", Language::Spirv)),
              StartsWith("my: 1.frag:3: error: 'nothing' : undeclared identifier\n"));
  EXPECT_THAT(errorOf("OpCapability Shader\nOpNonsense", conversion("a.spvasm", Language::Spirv)),
              StartsWith("a.spvasm:2: error: "));
  EXPECT_THAT(translated("#version 450\n#extension GL_X_none : enable\nvoid main() {}", kToSpirv).warnings,
              StartsWith("a.frag:2: warning: "));
}

TEST(Diagnostics, PointOutOpenGlSource) {
  EXPECT_THAT(errorOf("#version 330\nuniform vec4 loose;\nvoid main() {}", kToSpirv), HasSubstr("--target-env opengl"));
  EXPECT_THAT(errorOf("#version 330\nbroken", kToSpirv), testing::Not(HasSubstr("opengl")));
}

TEST(Diagnostics, PointOutOtherMissingFlags) {
  EXPECT_THAT(errorOf("float4 main() : SV_Target { return 1; }", kToSpirv), HasSubstr("--from hlsl"));
  constexpr std::string_view kRays = "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}";
  EXPECT_THAT(errorOf(kRays, conversion("a.rgen", Language::Spirv)), HasSubstr("--target-env vulkan1.2"));
  EXPECT_EQ(errorOf(kRays, conversion("a.rgen", Language::Spirv, Environment::Vulkan12)), "");
}

TEST(Comments, RequestNoExtension) {
  TranslateOptions how = kToSpirv;
  how.input.debugInfo = true;
  EXPECT_EQ(errorOf(std::string(kPlainShader) + "// not for GL_OES_EGL_image_external", how), "");
}

TEST(Strings, StayStrings) {
  const std::string call = R"(debugPrintfEXT("\"); \\ \?\?\?\011\n");)";
  const std::string source = "#version 450\n#extension GL_EXT_debug_printf : require\nvoid main() { " + call + " }";
  EXPECT_THAT(translated(source, conversion("a.frag", Language::Glsl)).bytes, HasSubstr(call));
}

TEST(Defines, CannotAddLines) {
  for (const char* define : {"A=1\n#error", "A=1\\", "A=/*", "A B", "=1"}) {
    TranslateOptions how = kToSpirv;
    how.input.defines = {define};
    EXPECT_THAT(errorOf(kPlainShader, how), testing::ContainsRegex("past the end of its line|no name for a macro"))
        << define;
  }
}

TEST(Hlsl, NeedsItsEntryPoint) {
  constexpr std::string_view kSource = "float4 shade() : SV_Target { return 1; }";
  TranslateOptions how = conversion("a.frag.hlsl", Language::Hlsl);
  EXPECT_THAT(errorOf(kSource, how), HasSubstr("has no function 'main'"));
  how.input.entryPoint = "shade";
  EXPECT_EQ(translated(kSource, how).target.value().entryPoint, "shade");
}

TEST(Spirv, ThatIsBrokenIsRefusedWithoutThePatcher) {
  const TranslateOptions how = unpatched("a.spv", Language::Spirv);
  EXPECT_THAT(errorOf("no shader at all, just text.", how), HasSubstr("not SPIR-V"));
  EXPECT_THAT(errorOf(binary().substr(0, 43), how), HasSubstr("truncated"));
  EXPECT_THAT(errorOf(binary().substr(0, 40), how), HasSubstr("word"));
}

TEST(Spirv, MayBeByteSwapped) {
  std::string swapped = binary();
  for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
  for (const Language language : {Language::Assembly, Language::CArray, Language::Glsl}) {
    const TranslateOptions how = unpatched("a.spv", language);
    EXPECT_EQ(translated(swapped, how).bytes, translated(binary(), how).bytes);
  }
}

TEST(Assembly, KeepsItsVersion) {
  const std::string text =
      translated(kPlainShader, conversion("a.frag", Language::Assembly, Environment::Vulkan12)).bytes;
  EXPECT_THAT(translated(text, unpatched("a.spvasm", Language::Assembly)).bytes, HasSubstr("; Version: 1.5"));
}

TEST(PatchedSource, IsNotPatchedAgain) {
  for (const auto& [language, path] :
       {std::pair(Language::Glsl, "a.frag"), std::pair(Language::Hlsl, "a.frag.hlsl"),
        std::pair(Language::Assembly, "a.spvasm"), std::pair(Language::Spirv, "a.spv")}) {
    for (const Optimization optimization : {Optimization::None, Optimization::Speed}) {
      TranslateOptions how = conversion("a.frag", language);
      how.optimization = optimization;
      const std::string once = translated(kPlainShader, how).bytes;
      EXPECT_THAT(errorOf(once, conversion(path, language)), HasSubstr("already")) << path;
      const std::string glsl = translated(once, unpatched(path, Language::Glsl)).bytes;
      EXPECT_THAT(errorOf(glsl, kToSpirv), HasSubstr("already")) << path;
    }
  }
}

TEST(PatchedSource, ForOpenGlIsNotPatchedAgain) {
  const TranslateOptions how = conversion("a.vert", Language::Glsl, Environment::OpenGl);
  const std::string once = translated("#version 330\nvoid main() { gl_PointSize = 2.0; }", how).bytes;
  EXPECT_THAT(errorOf(once, how), HasSubstr("already"));
}

TEST(SourceThatNeedsNothing, IsCopied) {
  const std::string glsl = "\xEF\xBB\xBF#version 330\r\n// kept\r\n#ifdef A\r\n#endif\r\nvoid main() {}";
  const std::string counter =
      "#version 420\nlayout(binding = 0) uniform atomic_uint n;\nvoid main() { atomicCounterIncrement(n); }";
  const std::string video =
      "#version 100\n#extension GL_OES_EGL_image_external : require\n"
      "uniform samplerExternalOES video;\nvoid main() {}";
  const std::string geometry = "[maxvertexcount(1)] void main(point float p[1] : A, inout PointStream<float> s) {}";
  const std::string assembly = translated(glsl, unpatched("a.frag", Language::Assembly)).bytes + "; kept";
  for (const auto& [source, how] : {std::pair(glsl, conversion("a.frag", Language::Glsl)),
                                    {glsl, conversion("a.frag", Language::OpenGlGlsl, Environment::OpenGl)},
                                    {counter, conversion("a.frag", Language::Glsl, Environment::OpenGl)},
                                    {video, conversion("a.frag", Language::Essl, Environment::OpenGl)},
                                    {geometry, conversion("a.geom.hlsl", Language::Hlsl)},
                                    {assembly, conversion("a.spvasm", Language::Assembly)}})
    EXPECT_EQ(translated(source, how).bytes, source);
}

TEST(SourceThatNeedsNothing, StillTellsWhereItsResourcesAre) {
  const std::string source =
      "float gain; cbuffer C : register(b0) { float4 c; }; float4 main() : SV_Target { return c * gain; }";
  const Translation result = translated(source, conversion("a.frag.hlsl", Language::Hlsl));
  EXPECT_EQ(result.bytes, source);
  std::map<std::string, uint32_t> registers;
  for (const Resource& resource : result.target.value().resources) registers[resource.name] = resource.index.value();
  EXPECT_THAT(registers, testing::ElementsAre(std::pair("$Globals", 1), std::pair("C", 0)));
}

TEST(SourceThatNeedsNothing, IsWrittenAnewWhereAnOptionAsksForAnotherForm) {
  const std::string source = "#version 450\n// lost\nvoid main() {}";
  std::vector<TranslateOptions> others(5, conversion("a.frag", Language::Glsl));
  others[0].output.glslVersion = 440;
  others[1].input.defines = {"A"};
  others[2].optimization = Optimization::Speed;
  others[3].input.autoBind = true;
  others[4].output.language = Language::OpenGlGlsl;
  for (const TranslateOptions& how : others)
    EXPECT_THAT(translated(source, how).bytes, testing::Not(HasSubstr("lost")));
}

TEST(Includes, AreFoundAsOnWindows) {
  const std::filesystem::path folder =
      std::filesystem::path(testing::TempDir()) / ("includes" + std::to_string(getpid()));
  std::filesystem::create_directories(folder / "common");
  std::ofstream(folder / "common/util.hlsli")
      << "#pragma once\n#include \"..\\TINT.hlsli\"\nfloat4 tint() { return kTint; }\n";
  std::ofstream(folder / "tint.hlsli") << "static const float kTint = 1;\n";
  const Translation result = translated(
      "#include \"Common\\Util.hlsli\"\n#include \"common/util.hlsli\"\nfloat4 main() : SV_Target { return tint(); }",
      conversion((folder / "a.frag.hlsl").string(), Language::Spirv));
  EXPECT_THAT(result.includes, testing::ElementsAre(folder / "common/util.hlsli", folder / "common/../tint.hlsli"));
  std::filesystem::remove_all(folder);
}

TEST(LongSource, NeedsNoLargeStackOfTheCallers) {
  std::string branches = "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = gl_FragCoord;";
  std::string sum = branches + "c.x = c.x";
  for (int i = 0; i < 2000; ++i) branches += "if (c.x > 0) c.y++;";
  for (int i = 0; i < 50000; ++i) sum += "+c.y";
  EXPECT_EQ(errorOf(branches + '}', conversion("a.frag", Language::Glsl)), "");
  EXPECT_EQ(errorOf(sum + ";}", kToSpirv), "");
  for (int i = 0; i < 25000; ++i) branches += "if (c.x > 0);";
  EXPECT_THAT(errorOf(branches + '}', unpatched("a.frag", Language::Msl)), HasSubstr("too many branches"));
}

TEST(LongSource, ThatNestsTooDeeplyIsToldSo) {
  std::string chain = "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() {";
  for (int i = 0; i < 3000; ++i) chain += "if (c.x > 0) c.y++; else ";
  EXPECT_THAT(errorOf(chain + "c.x++; }", kToSpirv), HasSubstr("nests too deeply"));
}

constexpr std::string_view kTwoEntryPoints = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %first "first"
OpEntryPoint Fragment %second "second"
OpExecutionMode %second OriginUpperLeft
%void = OpTypeVoid
%function = OpTypeFunction %void
%first = OpFunction %void None %function
%a = OpLabel
OpReturn
OpFunctionEnd
%second = OpFunction %void None %function
%b = OpLabel
OpReturn
OpFunctionEnd
)";

TEST(EntryPoints, AreNeverGuessed) {
  TranslateOptions how = conversion("a.spvasm", Language::Msl);
  EXPECT_THAT(errorOf(kTwoEntryPoints, how), testing::AllOf(HasSubstr("first (vert)"), HasSubstr("second (frag)")));
  how.input.stage = Stage::Fragment;
  EXPECT_THAT(translated(kTwoEntryPoints, how).bytes, HasSubstr("fragment void second("));
  how.input = {.language = Language::Assembly, .entryPoint = "first"};
  EXPECT_THAT(translated(kTwoEntryPoints, how).bytes, HasSubstr("vertex void first("));
}

TEST(EntryPoints, GetNamesThatTheLanguageAllows) {
  TranslateOptions how = conversion("a.frag", Language::Hlsl);
  how.input.entryPoint = "a(){}b";
  const Translation result = translated(kPlainShader, how);
  EXPECT_EQ(result.target.value().entryPoint, "a____b");
  EXPECT_THAT(result.bytes, testing::AllOf(HasSubstr(" a____b("), testing::Not(HasSubstr("a(){}b"))));
}

TEST(Validation, IsAskedFor) {
  std::string invalid(kTwoEntryPoints);
  invalid.erase(invalid.find("OpExecutionMode"), std::string_view("OpExecutionMode %second OriginUpperLeft").size());
  TranslateOptions how = conversion("a.spvasm", Language::Spirv);
  EXPECT_EQ(errorOf(invalid, how), "");
  how.validate = true;
  EXPECT_THAT(errorOf(invalid, how), HasSubstr("OriginUpperLeft"));
  EXPECT_EQ(errorOf(kTwoEntryPoints, how), "");
}

TEST(Validation, AllowsWhatADeviceMayHaveAndAnySourceLanguage) {
  constexpr std::string_view kKernel = R"(; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionModeId %main LocalSizeId %one %one %one
OpSource !11 1
%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%one = OpConstant %uint 1
%main = OpFunction %void None %function
%start = OpLabel
OpReturn
OpFunctionEnd)";
  TranslateOptions how = conversion("a.spvasm", Language::Assembly);
  how.validate = true;
  how.optimization = Optimization::Speed;
  EXPECT_EQ(errorOf(kKernel, how), "");
}

}  // namespace
}  // namespace renderscale::test
