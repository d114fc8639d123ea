// HLSL expressions with the values that Direct3D gives them.
#pragma once

#include <array>
#include <string>

#include <gmock/gmock.h>

#include "support/pass.hpp"

namespace renderscale::test {

using Color = std::array<double, 4>;

struct Expression {
  const char* text;
  Color value;
  const char* before = "";  ///< statements
};

/// The inputs are constants for glslang to work out, or uniforms that only the device sees.
enum class Inputs : uint8_t { Constant, Uniform };

inline std::string shaderOf(const Expression& expression, Inputs inputs) {
  const char* const declarations = inputs == Inputs::Uniform
                                       ? "cbuffer Inputs : register(b0) { float4 a; float4 b; int4 i; uint4 u; };"
                                       : "static const float4 a = {-1.5, 2.5, 0.75, -7.25}, b = {1, -2, 0.5, 3};\n"
                                         "static const int4 i = {-7, 7, 33, -1};\n"
                                         "static const uint4 u = {0xF0F0, 0x80000001, 3, 0x3C00};";
  return std::string(declarations) + "\nstatic float unset;\nfloat4 main() : SV_Target {\n" + expression.before +
         "\nreturn " + expression.text + ";\n}\n";
}

inline Buffer expressionInputs() {
  Bytes bytes = toBytes(std::array{-1.5F, 2.5F, 0.75F, -7.25F, 1.0F, -2.0F, 0.5F, 3.0F});
  const Bytes integers = toBytes(std::array{-7U, 7U, 33U, -1U, 0xF0F0U, 0x80000001U, 3U, 0x3C00U});
  bytes.insert(bytes.end(), integers.begin(), integers.end());
  return {testDevice(), bytes};
}

/// What a fragment shader draws into a target of one pixel.
inline std::vector<float> colorOf(const Words& shader, const std::vector<Descriptor>& descriptors,
                                  const Shader& vertices = fullScreenTriangle()) {
  const Pass pass{.shaders = {{Stage::Fragment, shader}, vertices},
                  .descriptors = descriptors,
                  .target = Image(testDevice(), {.native = {1, 1}})};
  pass.target->clear({.float32 = {99, 99, 99, 99}});
  run(testDevice(), pass);
  return fromBytes<float>(pass.target->read(4 * sizeof(float)));
}

inline auto isColor(const Color& color) {
  return testing::Pointwise(testing::FloatNear(1e-3F), std::vector<float>(color.begin(), color.end()));
}

inline constexpr Expression kExpressions[]{
    // Remainders and integers.
    {"fmod(a, b)", {-0.5, 0.5, 0.25, -1.25}},
    {"a % b", {-0.5, 0.5, 0.25, -1.25}},
    {"float4(fmod(-1.5, 1.0), -1.5 % 1.0, fmod(a.xw, 2))", {-0.5, -0.5, -1.5, -1.25}},
    {"x", {-0.5, 0.5, 0.25, -1.25}, "float4 x = a; x %= b;"},
    {"float4(i.x % 3, i.y % -3, i.x % i.z, u.x % 7)", {-1, 1, -7, 3}},
    {"float4(i.x / 2, i.y / -2, i.x >> 1, u.y >> 31)", {-3, -3, -4, 1}},
    {"float4(1 << i.z, u.x >> (i.z + 3), i.x >> i.z, u.z << 4)", {2, 3855, -4, 48}},
    {"x[2]", {3, 3, 3, 3}, "float x[7 % 4] = {1, 2, 3};"},
    {"float4(mad(i.xy, 2, i.w), mad(a.xy, b.xy, 1))", {-15, 13, -0.5, -4}},
    {"float4(dot(i.xy, i.zw), dot(i, i), dot(a.x, b.y), dot(a, b))", {-238, 1188, 3, -27.875}},
    {"float4(abs(i.x), max(u.y, 5) >> 28, min(u.y, 5), max(i.x, -9))", {7, 8, 5, -7}},
    {"float4(clamp(i, -2, 9))", {-2, 7, 9, -1}},
    {"float4((int4)a)", {-1, 2, 0, -7}},
    // Rounding and the parts of a float.
    {"round(a)", {-2, 2, 1, -7}},
    {"float4(trunc(a.xw), frac(a.xw))", {-1, -7, 0.5, 0.75}},
    {"float4(floor(a.xy), ceil(a.xy))", {-2, 2, -1, 3}},
    {"float4(sign(a.xy) / 2, sign(i.x), sign(u.y))", {0, 0, -1, 1}},
    {"sign(a) * b", {-1, -2, 0.5, -3}},
    {"float4(fraction, whole)", {-0.5, -0.25, -1, -7}, "float2 whole; float2 fraction = modf(a.xw, whole);"},
    {"float4(mantissa, power)", {0.625, 0.75, 2, 0}, "float2 power; float2 mantissa = frexp(a.yz, power);"},
    {"ldexp(a, b)", {-3, 0.625, 1.06066, -58}},
    // Lighting and geometry.
    {"lit(a.z, a.y, b.w)", {1, 0.75, 15.625, 1}},
    {"lit(a.x, a.y, b.w) + lit(a.z, a.x, b.w)", {2, 0.75, 0, 2}},
    {"dst(a, b)", {1, -5, 0.75, 3}},
    {"float4(cross(a.xyz, b.xyz), length(a.x))", {2.75, 1.5, 0.5, 1.5}},
    {"float4(reflect(a.xy, b.xy), faceforward(a.xy, b.xy, a.zw))", {11.5, -23.5, 1.5, -2.5}},
    {"float4(refract(float2(0.6, -0.8), float2(0, b.x), b.z), normalize(b.wx + float2(0, 3)))",
     {0.3, -0.95394, 0.6, 0.8}},
    // Ranges and powers.
    {"saturate(a)", {0, 1, 0.75, 0}},
    {"float4(step(a.xy, b.xy), smoothstep(0, b.x, a.z), lerp(a.x, a.y, a.z))", {1, 0, 0.84375, 1.5}},
    {"float4(log10(a.y * 40), rcp(b.y), rsqrt(b.w + 1), pow(a.y, b.y))", {2, -0.5, 0.5, 0.16}},
    {"float4(atan2(b.x, a.x), degrees(b.z), sine, cosine)",
     {2.55359, 28.64789, 0.47943, 0.87758},
     "float sine, cosine; sincos(b.z, sine, cosine);"},
    // Bits.
    {"float4(firstbithigh(u.x), firstbitlow(u.x), countbits(u.y), reversebits(u.z) >> 28)", {15, 4, 2, 12}},
    {"float4(firstbithigh(i.xy), (int)firstbithigh(u.x - u.x), (int)firstbitlow(i.x + i.y))", {2, 2, -1, -1}},
    {"float4(asuint(a.x) >> 20, asint(b.y) >> 28, asfloat(u.w << 16), asuint(i.w) >> 30)", {3068, -4, 0.0078125, 3}},
    {"float4(f32tof16(a.xy), f16tof32(u.w), f16tof32(u.w + 0x10000))", {48640, 16640, 1, 1}},
    {"float4(D3DCOLORtoUBYTE4(float4(b.x, b.z, a.z, 0)))", {191, 127, 255, 0}},
    // Truth.
    {"float4(any(a), all(a - a.x), any(a.x), all(i.x + i.y))", {1, 0, 1, 0}},
    {"float4(any(float2x2(0, 0, 0, a.x)), all(float2x2(a)), all(float2x2(a - a.w)), 0)", {1, 1, 0, 0}},
    {"float4(a.xy == float2(-1.5, 0), i.xy <= -7)", {1, 0, 1, 0}},
    {"a > 0 ? b : -b", {-1, -2, 0.5, -3}},
    {"float4(x, both, 0, 0)", {1, 0, 0, 0}, "float x = 0; bool both = a.x > 0 && (x += 1) > 0;"},
    {"a", {99, 99, 99, 99}, "clip(a.yzw);"},
    {"a", {-1.5, 2.5, 0.75, -7.25}, "clip(a.yz); clip(a.x - a.x);"},
    {"a + unset", {-1.5, 2.5, 0.75, -7.25}},
    // Mixed types.
    {"float4(max(0, a.z), min(a.y, 3), clamp(a.z, 0, 1), pow(2, a.x))", {0.75, 2.5, 0.75, 0.35355}},
    {"float4(max(i.x, a.x), clamp(i.y, a.x, a.y), step(0, a.z), lerp(0, 3, a.z))", {-1.5, 2.5, 1, 2.25}},
    {"float4(i.x < u.z, (i.x / u.z) >> 28, i.y / 2, i.y / 2.0)", {0, 5, 3, 3.5}},
    {"float4((a.x < 0) + (a.w < 0), (a.x < 0) * 3, !a.x, ~i.w)", {2, 3, 0, 0}},
    {"float4(x, y, z)", {5, 3, -1.5, 2.5}, "int x = 2, y = 7; x *= a.y; y /= 2.3; float2 z = a;"},
    {"float4(x, y[0], y[1])", {-3, 3, 5, 1}, "int2 x = i.xy; uint y[2] = {5, 2}; if (a.x < 0) x *= 0.5; y[1] -= b.z;"},
    {"float4(round(i.x), floor(i.y), saturate(i.y), dot(a.xy, 2))", {-7, 7, 1, 2}},
    {"float4(dot(a.xyz, i.xyz), length(i.xy * 0 + int2(3, 4)), distance(a.x, b.x), mul(a.xy, b.xy))",
     {52.75, 5, 2.5, -6.5}},
    {"float4((bool4)(a - a.x)) + (uint)a.y", {2, 3, 3, 3}},
    // Lists fill an array number by number.
    {"float4(x[1], x[i.w + 3])", {3, 4, 5, 6}, "float2 x[] = {1, 2, 3, 4, 5, 6,};"},
    {"float4(x[1][0], x[0][1])", {5, 6, -1.5, 4}, "float2 x[2][2] = {1, 2, a.x, max(4, b.x), 5, 6, 7, 8};"},
    {"float4(x[1])", {5, 6, 7, 8}, "const int n = 2; float2x2 x[n] = {1, 2, 3, 4, 5, 6, 7, 8};"},
    {"float4(x[1], x[0])", {1, -2, -1.5, 2.5}, "float2 x[] = {a.xy, b.xy};"},
    // Matrices, which are filled row by row.
    {"float4(mul(float2x2(a), b.xy), mul(b.xy, float2x2(a)))", {-6.5, 15.25, -3, 17}},
    {"float4(mul(float2x2(a), float2x2(b)))", {-0.25, 10.5, -2.875, -23.25}},
    {"float4(float2x2(a) * float2x2(b))", {-1.5, -5, 0.375, -21.75}},
    {"float4(m * m + mul(m, m))", {6.375, -15.625, -6, 107}, "const float2x2 m = float2x2(a);"},
    {"float4(m)", {-1.5, -5, 0.375, -21.75}, "float2x2 m = float2x2(a); m *= float2x2(b);"},
    {"float4(mul(m, b.xyz), m._m12, m[0].z)",
     {-6.125, -15.25, -12, 0.75},
     "float2x3 m = {a.x, a.y, a.z, a.w, 1, -12};"},
    {"float4(transpose(float2x2(a))[0], determinant(float2x2(a)), 0)", {-1.5, 0.75, 9, 0}},
    {"float4((float2x2)float3x3(a, b, 9)) + float2x2(b)._22", {1.5, 5.5, -4.25, 4}},
    {"float4(float2x2(a) / float2x2(b) + 1)", {-0.5, -0.25, 2.5, -1.41667}},
    {"float4(-float2x2(a) * 2 - float2x2(b))", {2, -3, -2, 11.5}},
    {"float4(mul(2.0, float2x2(a))[1], mul(a.xy, 2.0))", {1.5, -14.5, -3, 5}},
    {"float4(abs(float2x2(a)))", {1.5, 2.5, 0.75, 7.25}},
    {"float4(saturate(float2x2(a)))", {0, 1, 0.75, 0}},
    {"float4(lerp(float2x2(a), float2x2(b), 0.5))", {-0.25, 0.25, 0.625, -2.125}},
    {"float4(fmod(float2x2(a), float2x2(b)))", {-0.5, 0.5, 0.25, -1.25}},
};

}  // namespace renderscale::test
