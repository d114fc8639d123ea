// Arithmetic that counts on pixel centres, on quads, or on derivatives that span one pixel.
#include "effects/cases.hpp"

namespace renderscale::test {
namespace {

Case pattern(std::string name, std::string main, Surface screen = {}) {
  return {std::move(name),
          {{{"screen", {}, std::move(main)}}, {{"screen", std::move(screen)}}},
          pixelError,
          0,
          Feature::PixelCentre};
}

std::vector<Case> patternCases() {
  return {
      pattern("Checkerboard", "color = vec4(mod(gl_FragCoord.x + gl_FragCoord.y, 2) < 0.5);"),
      pattern("CheckerboardAndScanlinesInBgra", R"(
        color = vec4(fract(dot(gl_FragCoord.xy, vec2(0.5))) < 0.25, 0, mod(gl_FragCoord.y - 0.5, 3) == 0, 1);)",
              {.format = VK_FORMAT_B8G8R8A8_UNORM}),
      pattern("FloorAndFractOfOneValueStillFit", R"(
        vec2 at = gl_FragCoord.xy * 0.75;
        color = vec4(floor(at) + fract(at), 0, 1);)"),
      pattern("RecordNumbers", "color = vec4((gl_FragCoord.y - 0.5) * 48 + (gl_FragCoord.x - 0.5));"),

      // Both pixels of a quad's row get the same mean, so the difference between them is 0.
      {"MeanOfAQuad",
       {{{"screen", {}, R"(
           float v = 48 * uv.x, mean = v - dFdxFine(v) * ((p.x & 1) - 0.5);
           color = vec4(dFdxFine(mean));)"}}},
       pixelError,
       0.001,
       Feature::QuadParity},

      {"MeanOfAQuadByAnInterpolatedParity",
       {{ramp(),
         {"means", {"source"}, R"(
           float v = texture(source, uv).r;
           color = vec4(v - dFdxFine(v) * ((int(48 * uv.x) & 1) - 0.5));)"},
         {"screen", {"means"}, "color = texelFetch(means, p, 0);"}}},
       pixelError,
       0.34,
       NativeTextures()},

      {"NormalFromDerivativesOfAWholePosition",
       {{ramp(),
         {"normals", {"source"}, R"(
           vec3 point = vec3(p, texelFetch(source, p, 0).r);
           color = normalize(cross(dFdx(point), dFdy(point))).xyzz;)"},
         {"screen", {"normals"}, "color = texelFetch(normals, p, 0);"}}},
       pixelError,
       0.001,
       {},
       wholeScales()},

      {"NeighbourFoundByADerivative",
       {{numbers(), {"screen", {"source"}, "color = texelFetch(source, ivec2(uv / fwidth(uv)), 0);"}}},
       pixelError,
       0,
       Feature::Derivative,
       wholeScales()},
      {"NormalOfAHeightField",
       {{{"screen", {}, R"(
           float height = 30 * uv.x + 10 * uv.y;
           color = normalize(vec3(-dFdx(height), -dFdy(height), 1)).xyzz;)"}}},
       pixelError,
       0.001,
       Feature::Derivative},
      {"NormalFromTwoTangents",
       {{{"screen", {}, R"(
           float height = 30 * uv.x + 10 * uv.y;
           color = cross(vec3(1, 0, dFdx(height)), vec3(0, 1, dFdy(height))).xyzz;)"}}},
       pixelError,
       0.001,
       Feature::Derivative},
      {"SlopeBiasInDepth",
       {{{"depth", {}, "gl_FragDepth = clamp(0.25 + 8 * fwidth(uv.y), 0, 1);"},
         {"screen", {"depth"}, "color = texelFetch(depth, p, 0).rrrr;"}},
        {{"depth", {.format = VK_FORMAT_D32_SFLOAT}}}},
       pixelError,
       0.001,
       Feature::Derivative},
      {"CornerFoundByTheSamplePosition",
       {{{"screen", {}, "color = (gl_FragCoord.xy - gl_SamplePosition).xyxy;"}}},
       pixelError,
       0.001,
       Feature::SamplePosition},
  };
}

// Lavapipe of Mesa 22 ignores the offset here, so the native picture is no oracle. The share of the rewrite is.
TEST(InterpolationAtAnOffset, GoesTheRestOfTheNativeDistance) {
  const Effect effect{{{"screen", {}, "color = 48 * interpolateAtOffset(uv, vec2(0.25)).xxxx;"}}};
  const float patched = defaultPlayer().play(effect, {4}).at(9, 9)[0];
  const float left = defaultPlayer().play(effect, {.scale = 4, .without = Feature::InterpolationOffset}).at(9, 9)[0];
  EXPECT_NEAR(patched - left, 0.25 - 0.25 / 4, 0.001);
}

INSTANTIATE_TEST_SUITE_P(Patterns, Effects, testing::ValuesIn(patternCases()), testing::PrintToStringParamName());

}  // namespace
}  // namespace renderscale::test
