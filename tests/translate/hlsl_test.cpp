// HLSL means what it means to Direct3D. direct3d/ checks the same against another compiler.
#include <gmock/gmock.h>

#include "translate/conversions.hpp"
#include "translate/hlsl_expressions.hpp"

namespace renderscale::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// SPIR-V of the HLSL, after it has been written in another language.
Words through(Language language, const std::string& source) {
  const std::string text = translated(source, rewriting("a.frag.hlsl", language)).bytes;
  TranslateOptions back =
      rewriting(language == Language::Glsl ? "a.frag" : withLanguage("a.frag", language).string(), Language::Spirv);
  back.validate = true;
  return fromBytes<uint32_t>(toBytes(translated(text, back).bytes));
}

std::string asHlsl(const std::string& source, const std::string& path = "a.frag.hlsl") {
  return translated(source, rewriting(path, Language::Hlsl)).bytes;
}

TEST(HlslValues, AreDirect3ds) {
  const std::vector<Descriptor> inputs{uniformBuffer(0, expressionInputs())};
  for (const Expression& expression : kExpressions) {
    for (const auto& [kind, language] :
         {std::pair(Inputs::Constant, Language::Spirv), std::pair(Inputs::Uniform, Language::Spirv),
          std::pair(Inputs::Uniform, Language::Glsl), std::pair(Inputs::Uniform, Language::Hlsl)}) {
      const std::string source = shaderOf(expression, kind);
      SCOPED_TRACE(std::string(expression.text) + " as " + std::string(name(language)) +
                   (kind == Inputs::Constant ? ", of constants" : ""));
      const auto check = [&, as = language] {
        EXPECT_THAT(colorOf(through(as, source), inputs), isColor(expression.value));
      };
      EXPECT_NO_THROW(check());
    }
  }
}

TEST(HlslValues, OfAnOwnFunctionWithAnIntrinsicsNameAreItsOwn) {
  EXPECT_THAT(colorOf(through(Language::Spirv,
                              "float sign(float a, float b) { return a - b; }\n"
                              "float4 main() : SV_Target { return sign(5.0, 2.0); }"),
                      {}),
              isColor({3, 3, 3, 3}));
}

TEST(HlslValues, OfMatrixProductsSurviveAnOwnMul) {
  EXPECT_THAT(colorOf(through(Language::Spirv, R"(
struct Turn { float angle; };
Turn mul(Turn a, Turn b) { a.angle += b.angle; return a; }
float4 main() : SV_Target { float2x2 m = {1, 2, 3, 4}; return float4(mul(m, m)); })"),
                      {}),
              isColor({7, 10, 15, 22}));
}

TEST(HlslValues, OfNamedConstantsMayComeFromIntrinsics) {
  EXPECT_THAT(colorOf(through(Language::Spirv, R"(
static const float2x2 m = {1, 2, 3, 4};
static const float2x2 square = mul(m, m);
static const float rest = fmod(-1.5, 1), length2 = dot(float2(3, 4), float2(3, 4));
float doubled(float x) { return 2 * x; }
float neverCalled() { return 0; }
static const float twice = doubled(rest), list[2] = {twice, sign(rest)};
float4 main() : SV_Target { const float local = lerp(0, 8, 0.5); return float4(square[1].x + local, list[0], list[1], length2); })"),
                      {}),
              isColor({19, -1, -1, 25}));
}

TEST(HlslValues, SurviveThePreprocessor) {
  EXPECT_THAT(colorOf(through(Language::Spirv,
                              "float4 main() : SV_Target { return '1' * float4(sign(float2x2(2, -2, 0, 1))); }"),
                      {}),
              isColor({49, -49, 0, 49}));
}

TEST(HlslValues, OfRemaindersNeedNoNewGlsl) {
  TranslateOptions how = rewriting("a.frag.hlsl", Language::Essl);
  how.output.esslVersion = 100;
  EXPECT_THAT(translated("float4 main(float4 a : A) : SV_Target { return fmod(a, 3); }", how).bytes,
              HasSubstr("sign(a) * mod(abs(a), "));
}

TEST(HlslValues, OfWavePrefixesLeaveOutTheOwnLane) {
  EXPECT_THAT(translated("float4 main(float a : A) : SV_Target { return WavePrefixSum(a); }",
                         rewriting("a.frag.hlsl", Language::Assembly, Environment::Vulkan11))
                  .bytes,
              HasSubstr("ExclusiveScan"));
}

TEST(HlslValues, OfPositionWIsTheDepthFromTheEye) {
  const Shader fourAway{Stage::Vertex, compile(Stage::Vertex, R"(#version 450
void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1) * 4; })")};
  for (const char* source : {"float4 main(float4 p : SV_Position) : SV_Target { return p; }",
                             "struct P { float4 p : SV_Position; }; float4 main(P p) : SV_Target { return p.p; }"}) {
    for (const Language language : {Language::Spirv, Language::Glsl, Language::Hlsl})
      EXPECT_THAT(colorOf(through(language, source), {}, fourAway), isColor({0.5, 0.5, 0, 4})) << name(language);
  }
}

TEST(HlslValues, OfAPositionWithoutWNeedNone) {
  EXPECT_THAT(
      colorOf(through(Language::Glsl, "float4 main(float3 p : SV_Position) : SV_Target { return p.xyxy; }"), {}),
      isColor({0.5, 0.5, 0.5, 0.5}));
}

TEST(HlslValues, OfSnappedOffsetsAreSixteenths) {
  EXPECT_THAT(asHlsl("float4 main(float4 a : A) : SV_Target { return EvaluateAttributeSnapped(a, int2(4, -2)); }"),
              HasSubstr("EvaluateAttributeSnapped(a, int2(floor((float2(0.25f, -0.125f)) * 16.0f)))"));
}

TEST(HlslErrors, KeepTheirLinesWhereTheSourceIsReworded) {
  EXPECT_THAT(errorOf("// one\n#define TWO\nfloat4 main() : SV_Target {\n  return fmod(1, 2) +\n nothing;\n}",
                      conversion("a.frag.hlsl", Language::Spirv)),
              testing::StartsWith("a.frag.hlsl:5: error: 'nothing'"));
}

TEST(HlslErrors, NameAListThatWouldBeMisread) {
  EXPECT_THAT(errorOf("struct S { float a, b; }; static S all[] = {1, 2, 3, 4}; void main() {}",
                      conversion("a.frag.hlsl", Language::Spirv)),
              HasSubstr("braces around each struct in the initializer of 'all'"));
}

TEST(HlslErrors, NameAProductOfUnequalMatrices) {
  for (const std::string product : {"a * b", "ldexp(a, b)"}) {
    EXPECT_THAT(errorOf("float2x3 a; float3x2 b; float4 main() : SV_Target { return float4(" + product + "); }",
                        conversion("a.frag.hlsl", Language::Spirv)),
                HasSubstr("matrices of one size"));
  }
}

TEST(HlslErrors, NameARegisterThatIsAnExpression) {
  const auto error = [](const std::string& place) {
    return errorOf("float a[2] : register(" + place + "); float4 main() : SV_Target { return a[2 - 1]; }",
                   rewriting("a.frag.hlsl", Language::Hlsl));
  };
  for (const char* place : {"c[1 + 1]", "c2[-1]", "c0[1.5]", "c0[true]"})
    EXPECT_THAT(error(place), HasSubstr("an expression in register()")) << place;
  EXPECT_EQ(error("c1[2]"), "");
}

TEST(HlslBuffers, KeepDirect3dsOffsets) {
  const std::string text = asHlsl(R"(
struct Light { float3 direction; };
cbuffer A { float weights[2]; float afterArray; float3x3 m; float afterMatrix; Light light; bool afterStruct; };
cbuffer B { float one; float2 two; double wide; row_major float2x3 rows; float afterRows; double3 three; };
float4 main() : SV_Target { return afterArray + one; })");
  for (const char* member : {"float afterArray : packoffset(c1.y)", "float afterMatrix : packoffset(c4.w)",
                             "bool afterStruct : packoffset(c5.w)", "two : packoffset(c0.y)", "wide : packoffset(c1)",
                             "afterRows : packoffset(c3.w)", "three : packoffset(c4)"})
    EXPECT_THAT(text, HasSubstr(member));
}

TEST(HlslBuffers, KeepStatedOffsetsInSpirvToo) {
  const Words shader = through(Language::Spirv, R"(
cbuffer Inputs : register(b0) { float late : packoffset(c1.w); float3 early : packoffset(c0.y); };
float4 main() : SV_Target { return float4(early, late); })");
  EXPECT_THAT(colorOf(shader, {uniformBuffer(0, expressionInputs())}), isColor({2.5, 0.75, -7.25, 3}));
}

TEST(HlslBuffers, AreWarnedOfWhereVulkanLaysThemOutDifferently) {
  const auto warnings = [](const std::string& declaration) {
    return translated(declaration + "\nfloat4 main() : SV_Target { return values[1].x; }",
                      conversion("a.frag.hlsl", Language::Spirv))
        .warnings;
  };
  EXPECT_THAT(warnings("cbuffer Blur { float values[2]; float gain; };"), HasSubstr("'Blur' has Vulkan's layout"));
  EXPECT_THAT(warnings("StructuredBuffer<float3> values;"), HasSubstr("'values' has Vulkan's layout"));
  EXPECT_EQ(warnings("cbuffer Blur { float gain; float4 values[2]; float4x4 m; };"), "");
  EXPECT_THAT(warnings("float2 values[2] = {1, 2, 3, 4};"), HasSubstr("'values' loses its default value"));
  EXPECT_EQ(warnings("StructuredBuffer<float4> values;"), "");
  EXPECT_EQ(warnings("[[vk::binding(0)]] StructuredBuffer<float3> values;"), "");
}

TEST(HlslBuffers, KeepTheirKinds) {
  const std::string text = asHlsl(R"(
struct Particle { float3 place; float2 speed; };
StructuredBuffer<Particle> before : register(t2);
RWStructuredBuffer<uint> counts : register(u1);
RWByteAddressBuffer raw : register(u2);
tbuffer Table : register(t5) { float steps[2]; float last; };
[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
  uint count, stride;
  before.GetDimensions(count, stride);
  InterlockedAdd(counts[id], count);
  raw.Store(4, asuint(before[id].speed.y + last));
  raw.Store(8, stride);
})",
                                  "a.comp.hlsl");
  for (const char* part :
       {"\nStructuredBuffer<Particle> before : register(t2", "RWStructuredBuffer<uint> counts : register(u1",
        "RWByteAddressBuffer raw : register(u2", "tbuffer Table : register(t5", "last : packoffset(c1.y)",
        "].speed.y + last", "InterlockedAdd(counts[", "raw.Store(4, ", "raw.Store(8, 20u)"})
    EXPECT_THAT(text, HasSubstr(part));
  EXPECT_THAT(text, Not(HasSubstr(" / ")));
  EXPECT_EQ(errorOf(text, conversion("a.comp.hlsl", Language::Spirv)), "");
}

TEST(HlslBuffers, AreValidForEachVulkan) {
  for (const Environment environment : {Environment::Vulkan10, Environment::Vulkan12}) {
    TranslateOptions how = conversion("a.comp.hlsl", Language::Spirv, environment);
    how.validate = true;
    EXPECT_EQ(errorOf("cbuffer C { float gain; }; RWStructuredBuffer<float> sums;\n"
                      "[numthreads(1, 1, 1)] void main() { sums[0] *= gain; }",
                      how),
              "");
  }
}

TEST(HlslBuffers, StoreEachMatrixAsWasSaidWhereItWasWritten) {
  const std::string text = asHlsl(R"(
typedef row_major float2x2 Rows;
typedef float2x2 Open;
float2x2 before;
Rows named;
const float gain = 2;
#pragma pack_matrix(row_major)
Open after;
float4 main() : SV_Target { Rows sum = before + named + after; return sum[0].xyxy * gain; })");
  EXPECT_THAT(text, HasSubstr("column_major float2x2 before;\nrow_major float2x2 named;\nfloat gain = 2;\n"
                              "row_major float2x2 after;"));
}

TEST(HlslBuffers, WithACounterAreRefused) {
  EXPECT_THAT(errorOf("AppendStructuredBuffer<float> found; [numthreads(1, 1, 1)] void main() { found.Append(1); }",
                      rewriting("a.comp.hlsl", Language::Hlsl)),
              HasSubstr("counter of 'found'"));
}

TEST(HlslBuffers, OfOneNameAreRefused) {
  EXPECT_THAT(errorOf("cbuffer C { float a; }; cbuffer C { float b; }; float4 main() : SV_Target { return a + b; }",
                      rewriting("a.frag.hlsl", Language::Hlsl)),
              HasSubstr("two buffers are called 'C'"));
}

TEST(HlslBuffers, ThatSpirvCannotHoldAreRefused) {
  const auto error = [](const std::string& member, const std::string& use) {
    return errorOf("cbuffer C { " + member + "; }; float4 main() : SV_Target { return " + use + "; }",
                   conversion("a.frag.hlsl", Language::Spirv));
  };
  EXPECT_THAT(error("Texture2D scene", "scene[uint2(0, 0)]"), HasSubstr("'scene' inside 'C'"));
  EXPECT_THAT(error("float x; }; sampler2D s; cbuffer D { float y", "tex2D(s, float2(x, y))"),
              HasSubstr("Direct3D 9's tex2D"));
  EXPECT_THAT(error("int4x4 m", "m[1]"), HasSubstr("no matrices of integers"));
}

TEST(HlslRegisters, AreThoseThatDirect3dPicks) {
  const std::string text = asHlsl(R"(
Texture2D unused[2] : register(t0);
sampler2D old : register(t2);
Texture2D first, neverRead, second;
Texture2D far : register(t7, space2);
SamplerState plain;
SamplerComparisonState comparing;
float gain = 2;
cbuffer Grading { float4 _Tint; float Grading; };
float4 main(float2 gainAt : A) : SV_Target {
  return first.Sample(plain, gainAt) * first.SampleCmp(comparing, gainAt, 1) + second[uint2(0, 0)] * gain + far[uint2(0, 0)] * _Tint;
})");
  for (const char* part :
       {"first : register(t2, space0)", "second : register(t3, space0)", "far : register(t7, space2)",
        "plain : register(s0", "comparing : register(s1", "Grading : register(b1", "float gain = 2;\n",
        " _Tint : ", "float Grading : ", "first.SampleCmp(", "first.Sample("})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST(HlslRegisters, KeepTheirAttributesForVulkan) {
  const std::string text = asHlsl(R"(
struct Values { float4 tint; };
[[vk::push_constant]] Values pushed;
[[vk::binding(1, 2)]] ConstantBuffer<Values> bound : register(b3);
[[vk::binding(4)]] Texture2D scene : register(t0);
[[vk::constant_id(5)]] const int kRow = 2;
float4 main([[vk::location(6)]] float4 color : COLOR) : SV_Target {
  return scene[uint2(0, kRow)] * pushed.tint * bound.tint * color;
})");
  EXPECT_THAT(translated(text, rewriting("a.frag.hlsl", Language::Assembly)).bytes,
              AllOf(HasSubstr("PushConstant"), HasSubstr("DescriptorSet 2"), HasSubstr("%scene Binding 4"),
                    HasSubstr("SpecId 5"), HasSubstr("Location 6")));
}

TEST(HlslSignature, IsTheSources) {
  const std::string text = asHlsl(R"(
struct Pixel { sample float4 position : SV_Position; float4 unused : COLOR0; float2 uv[2] : TEXCOORD3; };
float4 main(Pixel pixel, nointerpolation uint id : Id, out float depth : SV_Depth) : SV_Target1 {
  depth = id;
  return pixel.uv[1].xyxy * pixel.position;
})");
  EXPECT_THAT(text, AllOf(HasSubstr("{\n    sample float4 position : SV_Position;\n    float4 unused : COLOR0;\n"
                                    "    float2 uv[2] : TEXCOORD3;\n};"),
                          HasSubstr("float4 main(Stage_Pixel stage_pixel, nointerpolation uint stage_id : Id, "
                                    "out float stage_depth : SV_Depth) : SV_Target1"),
                          HasSubstr(" = stage_pixel.uv[1];")));
}

TEST(HlslSignature, KeepsClipDistancesApart) {
  const std::string text = asHlsl(R"(
float4 main(float4 p : P, out float3 near : SV_ClipDistance0, out float2 far : SV_ClipDistance1) : SV_Position {
  near = p.xyz;
  far = p.zw;
  return p;
})",
                                  "a.vert.hlsl");
  EXPECT_THAT(text,
              AllOf(HasSubstr("stage_near.z = gl_ClipDistance[2];"), HasSubstr("stage_far.y = gl_ClipDistance[5];")));
}

TEST(HlslSignature, GainsAPositionOnlyWhereThePatchCannotDoWithout) {
  const auto patched = [](const std::string& body) {
    return translated(
        "Texture2D scene; SamplerState nearest;\n"
        "float4 main(float2 uv : UV, bool front : SV_IsFrontFace) : SV_Target {" +
            body + '}',
        conversion("a.frag.hlsl", Language::Hlsl));
  };
  const Translation sprite = patched("return scene.Sample(nearest, uv);");
  EXPECT_THAT(sprite.bytes, Not(HasSubstr("SV_Position")));
  EXPECT_THAT(sprite.warnings, HasSubstr("leaves out what needs SV_Position"));
  const Translation gather = patched("return scene.Gather(nearest, uv);");
  EXPECT_THAT(gather.bytes, HasSubstr("SV_Position, bool stage_front"));
  EXPECT_THAT(gather.warnings, HasSubstr("adds SV_Position"));
}

TEST(HlslValues, OfUnclampedLevelsStayUnclamped) {
  EXPECT_THAT(asHlsl("Texture2D t; SamplerState s;\n"
                     "float4 main(float2 a : A) : SV_Target { return t.CalculateLevelOfDetailUnclamped(s, a); }"),
              HasSubstr("_tmp, t.CalculateLevelOfDetailUnclamped(s, a))"));
}

}  // namespace
}  // namespace renderscale::test
