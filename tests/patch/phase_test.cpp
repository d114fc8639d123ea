// The rows of the phase table, and the ways in which a phase travels with its value.
#include <algorithm>

#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

using std::floor;

/// Most cases start from `a`. It is flipped and transposed, so the pixel's own phase is never right by luck.
const std::string kDeclareA = "ivec2 a = 40 - p.yx;";
Point positionOfA(Point pixel) { return {41 - pixel.y, 41 - pixel.x}; }

using Function = double (*)(double);

Mapping ofPixel(Function f) {
  return [f](Point at) { return Point{f(at.x), f(at.y)}; };
}
Mapping ofA(Function f) {
  return [f](Point at) { return ofPixel(f)(positionOfA(at)); };
}
/// The texel that `f` makes of a's texel, with a's phase.
Mapping keepingPhase(int (*f)(int)) {
  return [f](Point at) {
    const Point a = positionOfA(at);
    return Point{f(static_cast<int>(a.x)) + fract(a.x), f(static_cast<int>(a.y)) + fract(a.y)};
  };
}
/// The texel that `f` makes of a's texel, with the pixel's phase.
Mapping withOwnPhase(int (*f)(int)) {
  return [f](Point at) {
    const Point texel = keepingPhase(f)(at);
    return Point{floor(texel.x) + fract(at.x), floor(texel.y) + fract(at.y)};
  };
}
/// The left half of the target reads at `a`, and the right half at the centre of texel (3, 5).
Point aOrConstant(Point at) { return at.x < 16 ? positionOfA(at) : Point{3.5, 5.5}; }

struct Case {
  const char* name;
  const char* code;  ///< sets `ivec2 c`, at which the shader fetches
  Mapping reads;
  const char* declarations = "";

  [[nodiscard]] Code fetch() const {
    return {kDeclareA + "ivec2 c;" + code + "; color = texelFetch(source, c, 0);", declarations};
  }
  friend void PrintTo(const Case& self, std::ostream* out) { *out << self.code; }
};

const Case kSameForAllPixels[] = {
    {"Constant", "c = ivec2(3, 5)", always({3.5, 5.5})},
    {"Uniform", "c = ivec2(one, 7 - one)", always({1.5, 6.5})},
    {"UniformFloat", "c = ivec2(sourceSize * 0.1)", always({4.5, 4.5})},
    {"SpecializationConstant", "c = ivec2(k, k + 2)", always({3.5, 5.5}), "layout(constant_id = 0) const int k = 3;"},
    {"FlatInput", "c = ivec2(carried.xy)", always({3.5, 5.5})},
    {"LoopCounter", "for (int i = 0; i < one + 2; ++i) c = ivec2(i, 2 * i)", always({2.5, 4.5})},
    {"LoopCounterWithAVaryingEnd", "for (int i = 0; i <= p.x; ++i) c = ivec2(i, 5)",
     [](Point at) {
       return Point{floor(at.x) + 0.5, 5.5};
     }},
    {"ReadAtAFixedPlace", "c = ivec2(texelFetch(other, ivec2(3, 5), 0).xy) + int(counters[one])", always({3.5, 5.5})},
    {"Size", "c = textureSize(source, 0) / 2", always({24.5, 22.5})},
    {"OneAxisOnly", "c = ivec2(a.x, 5)",
     [](Point at) {
       return Point{positionOfA(at).x, 5.5};
     }},
};

const Case kMadeWhole[] = {
    {"Conversion", "c = p", same},
    {"UnsignedConversion", "c = ivec2(uvec2(gl_FragCoord.xy * 1.25))", ofPixel([](double x) { return x * 1.25; })},
    {"Floor", "c = ivec2(floor(gl_FragCoord.xy * 0.3))", ofPixel([](double x) { return x * 0.3; })},
    {"Trunc", "c = ivec2(trunc(gl_FragCoord.xy + 0.3))", same},  // the nudge doesn't show at scale 1
    {"Round", "c = ivec2(round(gl_FragCoord.xy * 0.7))", ofPixel([](double x) { return x * 0.7 + 0.5; })},
    {"Ceil", "c = ivec2(ceil(gl_FragCoord.xy * 0.3 + 0.013))", ofPixel([](double x) { return x * 0.3 + 1.013; })},
    {"LessItsFraction", "vec2 x = gl_FragCoord.xy * 0.3; c = ivec2(x - fract(x))",
     ofPixel([](double x) { return x * 0.3; })},
    {"LessItsRemainder", "c = ivec2(gl_FragCoord.xy - mod(gl_FragCoord.xy, 1.0))", same},
    {"PlusAStep", "c = ivec2(floor(gl_FragCoord.xy) + step(0.0, gl_FragCoord.xy))", shifted(1, 1)},
    {"FloorBelowZero", "c = ivec2(floor(gl_FragCoord.xy - 8.3)) + 10", shifted(2, 2)},
    {"Interpolated", "c = ivec2(uv * sourceSize)",
     [](Point at) {
       return Point{at.x * 48 / 32, at.y * 44 / 24};
     }},
    {"FlippedBefore", "c = ivec2(40 - gl_FragCoord.xy)", ofPixel([](double x) { return 40 - x; })},
    {"Curved", "c = ivec2(sqrt(gl_FragCoord.xy * 7))", ofPixel([](double x) { return std::sqrt(x * 7); })},
    {"Rotated", "c = ivec2(mat2(0.8, 0.6, -0.6, 0.8) * gl_FragCoord.xy + 15.07)",
     [](Point at) {
       return Point{0.8 * at.x - 0.6 * at.y + 15.07, 0.6 * at.x + 0.8 * at.y + 15.07};
     }},
};

const Case kWholeFloats[] = {
    {"RoundTrip", "c = ivec2(vec2(a))", positionOfA},
    {"FlooredAgain", "c = ivec2(floor(vec2(a)))", positionOfA},
    {"Sum", "c = ivec2(vec2(a) + float(one))", ofA([](double a) { return a + 1; })},
    {"Centred", "c = ivec2(vec2(a) + 0.5)", positionOfA},
    {"Flipped", "c = ivec2(40 - floor(gl_FragCoord.yx))", positionOfA},
    {"FusedProductAndSum", "c = ivec2(fma(vec2(a), vec2(-one), vec2(42)))", ofA([](double a) { return 43 - a; })},
    {"Negated", "c = ivec2(-vec2(a) + 42)", ofA([](double a) { return 43 - a; })},
    {"Doubled", "c = ivec2(vec2(a) * 2) - 30", keepingPhase([](int a) { return 2 * a - 30; })},
    {"Modulo", "c = ivec2(mod(vec2(a), 8.0))", keepingPhase([](int a) { return a % 8; })},
    {"Clamped", "c = ivec2(clamp(vec2(a), 20.0, 30.0))", keepingPhase([](int a) { return std::clamp(a, 20, 30); })},
    {"Halved", "c = ivec2(vec2(a) * 0.5)", ofA([](double a) { return a / 2; })},
    {"Divided", "c = ivec2(floor(vec2(a) / 4))", ofA([](double a) { return a / 4; })},
    {"HalvedThenCentred", "c = ivec2(vec2(a) * 0.5 + 0.25)", ofA([](double a) { return a / 2; })},
    {"Wrapped", "c = ivec2(fract(vec2(a) / 8) * 8)", keepingPhase([](int a) { return a % 8; })},
    {"NormalizedAndBack", "c = ivec2((vec2(a) + 0.5) / sourceSize * sourceSize)", positionOfA},
};

const Case kFlips[] = {
    {"Subtracted", "c = a", positionOfA},
    {"SubtractedFromUniform", "c = ivec2(sourceSize) - 1 - p",
     [](Point at) {
       return Point{48 - at.x, 44 - at.y};
     }},
    {"Twice", "c = 42 - a", ofA([](double a) { return 43 - a; })},
    {"Negated", "c = -a + 42", ofA([](double a) { return 43 - a; })},
    {"Complemented", "c = ~a + 43", ofA([](double a) { return 43 - a; })},
    {"TimesNegative", "c = a * -2 + 80", ofA([](double a) { return 80 - 2 * floor(a) + 1 - fract(a); })},
    {"TimesNegativeUniform", "c = -one * a + 42", ofA([](double a) { return 43 - a; })},
    {"OneAxisByProduct", "c = p * ivec2(one, -one) + ivec2(0, 23)",
     [](Point at) {
       return Point{at.x, 24 - at.y};
     }},
};

const Case kKeptPhases[] = {
    {"Sum", "c = one + a + 2", ofA([](double a) { return a + 3; })},
    {"OffsetFromATable", "for (int i = 0; i <= one; ++i) c = a + offsets[i]", ofA([](double a) { return a + 2; }),
     "const ivec2 offsets[2] = {ivec2(1), ivec2(2)};"},
    {"LoopThatStartsThere", "for (ivec2 i = a; i.x < a.x + 3; ++i) c = i", ofA([](double a) { return a + 2; })},
    {"Difference", "c = a - 20", ofA([](double a) { return a - 20; })},
    {"Product", "c = a * 2 - 30", keepingPhase([](int a) { return 2 * a - 30; })},
    {"UniformProduct", "c = (one + 1) * a - 30", keepingPhase([](int a) { return 2 * a - 30; })},
    {"ShiftLeft", "c = (a << 1) - 30", keepingPhase([](int a) { return 2 * a - 30; })},
    {"Modulo", "c = a % 5", keepingPhase([](int a) { return a % 5; })},
    {"UnsignedModulo", "c = ivec2(uvec2(a) % 5u)", keepingPhase([](int a) { return a % 5; })},
    {"SpelledOutModulo", "c = a - min(a / 5, 9) * 5", keepingPhase([](int a) { return a % 5; })},
    {"Mask", "c = 7 & a", keepingPhase([](int a) { return a & 7; })},
    {"Clamp", "c = clamp(a, 20, 30)", keepingPhase([](int a) { return std::clamp(a, 20, 30); })},
    {"Min", "c = min(ivec2(30), a)", keepingPhase([](int a) { return std::min(a, 30); })},
    {"UnsignedMax", "c = ivec2(max(uvec2(a), 20u))", keepingPhase([](int a) { return std::max(a, 20); })},
};

const Case kDivisions[] = {
    {"ByConstant", "c = a / 3", ofA([](double a) { return a / 3; })},
    {"ByUniform", "c = a / (one + 1)", ofA([](double a) { return a / 2; })},
    {"Unsigned", "c = ivec2(uvec2(a) / 3u)", ofA([](double a) { return a / 3; })},
    {"PerAxis", "c = p / ivec2(2, 3)",
     [](Point at) {
       return Point{at.x / 2, at.y / 3};
     }},
    {"Shift", "c = a >> 2", ofA([](double a) { return a / 4; })},
    {"UnsignedShiftByUniform", "c = ivec2(uvec2(a) >> one)", ofA([](double a) { return a / 2; })},
    {"Twice", "c = a / 2 / (one + 2)", ofA([](double a) { return a / 6; })},
    {"ShiftBelowZero", "c = (a - 25 >> 1) + 20", ofA([](double a) { return (a - 25) / 2 + 20; })},
    {"BelowZero", "c = (a - 25) / 3 + 20",
     ofA([](double a) { return std::trunc((floor(a) - 25) / 3) + 20 + fract((a - 25) / 3); })},
    {"ThenFlipped", "c = 30 - a / 2", ofA([](double a) { return 31 - a / 2; })},
    {"ThenMultiplied", "c = a / 2 * 2", ofA([](double a) { return 2 * floor(a / 2) + fract(a / 2); })},
};

const Case kAnythingElse[] = {
    {"DividedAfterProduct", "c = a * (one + 1) / 3", withOwnPhase([](int a) { return a * 2 / 3; })},
    {"Xor", "c = a ^ 1", withOwnPhase([](int a) { return a ^ 1; })},
    {"Square", "c = a * a & 31", withOwnPhase([](int a) { return a * a & 31; })},
    {"TwoCoordinates", "c = a + (a & 3)", withOwnPhase([](int a) { return a + (a & 3); })},
    {"ReadFromBuffer", "c = int(counters[p.x]) + ivec2(7)", withOwnPhase([](int) { return 7; })},
};

const Case kJourneys[] = {
    {"Select", "c = mix(ivec2(3, 5), a, bvec2(p.x < 16))", aOrConstant},
    {"Branch", "if (p.x < 16) c = a; else c = ivec2(3, 5)", aOrConstant},
    {"Switch", "switch (p.x / 8) { case 0: case 1: c = a; break; default: c = ivec2(3, 5); }", aOrConstant},
    {"Loop", "c = p.yx; for (int i = 0; i < one + 2; ++i) c = 40 - c", positionOfA},
    {"LoopThatSwaps", "c = 40 - p; for (int i = 0; i < one + 2; ++i) c = c.yx", positionOfA},
    {"Overwritten", "c = p; c = ivec2(3); c.y = a.y; c.x = a.x", positionOfA},
    {"WideVector", "ivec4 v = ivec4(p, a); v.xz = v.zx; c = v.xw", positionOfA},
    {"IndexedVector", "c[one] = a[one]; c[one - 1] = (a + one - 1)[one - 1]", positionOfA},
    {"Matrix", "mat2 m = mat2(vec2(p), vec2(a)); c = ivec2(m[one])", positionOfA},
    {"Array", "ivec2 all[3] = {p, a, ivec2(3, 5)}; c = all[p.x < 16 ? one : 2]", aOrConstant},
    {"ArrayFilledInLoop", "ivec2 all[4]; for (int i = 0; i < 4; ++i) all[i] = a + i - 1; c = all[one]", positionOfA},
    {"NestedStruct", "Outer o = Outer(true, Inner[](Inner(0, p), Inner(1, a))); Outer copy = o; c = copy.inner[one].at",
     positionOfA, "struct Inner { float weight; ivec2 at; }; struct Outer { bool flag; Inner inner[2]; };"},
    {"Bitcast", "vec2 bits = intBitsToFloat(a); c = ivec2(floatBitsToUint(bits))", positionOfA},
    {"WideAndNarrowIntegers", "c = ivec2(42l - i64vec2(42s - i16vec2(a)))", positionOfA,
     "#extension GL_EXT_shader_explicit_arithmetic_types : require"},
    {"WideAndNarrowFloats", "c = ivec2(dvec2(f16vec2(a)) + 0.25)", positionOfA,
     "#extension GL_EXT_shader_explicit_arithmetic_types : require"},
    {"PrivateVariable", "if (p.x < 16) keep(a); c = kept", aOrConstant,
     "ivec2 kept = ivec2(3, 5); void keep(ivec2 at) { kept = at; }"},
    {"ReturnValue", "c = flip(p.yx)", positionOfA, "ivec2 flip(const ivec2 at) { return 40 - at; }"},
    {"EarlyReturn", "c = choose(a, p.x)", aOrConstant,
     "ivec2 choose(ivec2 at, int x) { if (x < 16) return at; return ivec2(3, 5); }"},
    {"OutArgument", "flip(p.yx, c)", positionOfA, "void flip(ivec2 at, out ivec2 result) { result = 40 - at; }"},
    {"InOutArgument", "c = p.yx; flip(c.x); flip(c.y)", positionOfA, "void flip(inout int v) { v = 40 - v; }"},
    {"ReturnedStruct", "c = both(p).flipped", positionOfA,
     "struct Both { ivec2 same, flipped; }; Both both(ivec2 at) { return Both(at, 40 - at.yx); }"},
    {"NestedCalls", "c = outer(p)", positionOfA,
     "int inner(int v) { return 40 - v; } ivec2 outer(ivec2 at) { return ivec2(inner(at.y), inner(at.x)); }"},
    {"HelperWithConstantAndCoordinate", "c = ivec2(minus(40, p.y), minus(a.y, 0))", positionOfA,
     "int minus(int left, int right) { return left - right; }"},
    {"VariableWithConstantThenCoordinate", "int r = 40; c.x = r - p.y; r = a.y; c.y = r - 0 * one", positionOfA},
    {"ConstantOrCoordinateByBranch", "int r = p.y; if (one > 0) r = 40; c = r - p.yx", positionOfA},
};

class Phase : public testing::TestWithParam<Case> {};

TEST_P(Phase, FollowsTheTable) {
  inEveryBuild([](const CompileOptions& build) { expectReads(fragment(GetParam().fetch(), build), GetParam().reads); });
}

INSTANTIATE_TEST_SUITE_P(SameForAllPixels, Phase, testing::ValuesIn(kSameForAllPixels), kCaseName);
INSTANTIATE_TEST_SUITE_P(MadeWhole, Phase, testing::ValuesIn(kMadeWhole), kCaseName);
INSTANTIATE_TEST_SUITE_P(WholeFloats, Phase, testing::ValuesIn(kWholeFloats), kCaseName);
INSTANTIATE_TEST_SUITE_P(Flips, Phase, testing::ValuesIn(kFlips), kCaseName);
INSTANTIATE_TEST_SUITE_P(Kept, Phase, testing::ValuesIn(kKeptPhases), kCaseName);
INSTANTIATE_TEST_SUITE_P(Divisions, Phase, testing::ValuesIn(kDivisions), kCaseName);
INSTANTIATE_TEST_SUITE_P(AnythingElse, Phase, testing::ValuesIn(kAnythingElse), kCaseName);
INSTANTIATE_TEST_SUITE_P(Journeys, Phase, testing::ValuesIn(kJourneys), kCaseName);

class KernelPhase : public Phase {};

TEST_P(KernelPhase, FollowsTheTable) { expectReads(shader(Stage::Compute, GetParam().fetch()), GetParam().reads); }

INSTANTIATE_TEST_SUITE_P(Flips, KernelPhase, testing::ValuesIn(kFlips), kCaseName);
INSTANTIATE_TEST_SUITE_P(Divisions, KernelPhase, testing::ValuesIn(kDivisions), kCaseName);
INSTANTIATE_TEST_SUITE_P(AnythingElse, KernelPhase, testing::ValuesIn(kAnythingElse), kCaseName);

TEST(Phases, OfValuesReadFromTexturesAreThePixelsOwn) {
  const Shader indirect =
      fragment({kDeclareA + "color = texelFetch(source, ivec2(texelFetch(other, a - 1, 0).xy), 0);"});
  expectReads(indirect, withOwnPhase([](int a) { return a - 1; }));
}

TEST(Phases, SurviveADisplacementThatIsReadFromATexture) {
  // The pattern's third lane is 50 everywhere, but the patcher can't know.
  for (const std::string sum :
       {"31 - p + ivec2(by) / 10", "ivec2(by / 10 + 31.5 - vec2(p))", "41 - p - ivec2(by / 10)"}) {
    SCOPED_TRACE(sum);
    expectReads(fragment({"vec2 by = texelFetch(other, p, 0).zz; color = texelFetch(source, " + sum + ", 0);"}),
                [](Point at) {
                  return Point{37 - at.x, 37 - at.y};
                });
  }
}

/// Guest code as a recompiler emits it: (x / 2 + 3, height - y), in untyped registers, with one big switch.
std::string recompiled(const std::string& registers) {
  return registers + R"(
    r[0] = floatBitsToUint(gl_FragCoord.x);
    r[1] = floatBitsToUint(targetSize.y - gl_FragCoord.y);
    for (uint pc = 0; pc != 99;) {
      switch (pc) {
        case 0: toInteger(r[0]); r[2] = 1; pc = 20; break;
        case 10: r[2] = 3; r[0] = r[0] + r[2]; r[2] = r[1]; pc = 30; break;
        case 20: r[0] = r[0] >> r[2]; pc = 10; break;
        case 30: toInteger(r[2]); r[3] = 0; pc = one == 1 ? 40 : 99; break;
        case 40: color = texelFetch(source, ivec2(r[0], r[2]), int(r[3])); pc = 99; break;
      }
    })";
}

TEST(Phases, AreTracedThroughARecompilersRegisters) {
  const std::string helper = "void toInteger(inout uint bits) { bits = uint(int(trunc(uintBitsToFloat(bits)))); }";
  const Mapping reads = [](Point at) { return Point{at.x / 2 + 3, 24 - at.y}; };
  inEveryBuild([&](const CompileOptions& build) {
    expectReads(fragment({recompiled("uint r[4];"), helper}, build), reads);
    expectReads(fragment({recompiled(""), helper + "uint r[4];"}, build), reads);
  });
}

TEST(Phases, AreTracedThroughIndexedRegisterVectors) {
  const Code code{R"(r[one].zw = intBitsToFloat(p);
                     r[one + 1].x = intBitsToFloat(40);
                     r[0].xy = intBitsToFloat(floatBitsToInt(r[2].xx) - floatBitsToInt(r[1].wz));
                     color = texelFetch(source, floatBitsToInt(r[0].xy), 0);)",
                  "vec4 r[8];"};
  inEveryBuild([&](const CompileOptions& build) { expectReads(fragment(code, build), positionOfA); });
}

TEST(Phases, AreTracedThroughCopiesOfMemoryAndInitializers) {
  Assembly module = Assembly::copy();
  module.declare(R"(%Local = OpTypePointer Function %ivec2
                    %forty = OpConstant %int 40
                    %forties = OpConstantComposite %ivec2 %forty %forty)");
  module.insertBefore("%pixel =", R"(%first = OpVariable %Local Function
                                     %second = OpVariable %Local Function
                                     %limit = OpVariable %Local Function %forties)");
  module.insertBefore("%sampled =", R"(%k = OpLoad %ivec2 %limit
                                       %yx = OpVectorShuffle %ivec2 %p %p 1 0
                                       %a = OpISub %ivec2 %k %yx
                                       %alias = OpCopyObject %Local %first
                                       OpStore %alias %a
                                       OpCopyMemory %second %first
                                       %loaded = OpLoad %ivec2 %second
                                       %c = OpCopyObject %ivec2 %loaded)");
  expectReads(module.replace("%image %p", "%image %c").fragment(), positionOfA);
}

TEST(Phases, AreTracedInHlsl) {
  const char* source = R"(
    [[vk::binding(4)]] Texture2D<float4> source;
    struct Pixel { float4 position : SV_Position; };
    float4 main(Pixel pixel) : SV_Target {
      uint width, height;
      source.GetDimensions(width, height);
      uint2 p = pixel.position.xy;
      return source.Load(int3(p.x >> 1, height - 1 - p.y, 0));
    })";
  inEveryBuild([&](CompileOptions build) {
    build.hlsl = true;
    expectReads({Stage::Fragment, compile(Stage::Fragment, source, build)}, [](Point at) {
      return Point{at.x / 2, 44 - at.y};
    });
  });
}

}  // namespace
}  // namespace renderscale::test
