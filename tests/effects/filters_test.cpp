// Filters written by hand, and blurs whose taps are a native texel apart.
#include "effects/cases.hpp"

namespace renderscale::test {
namespace {

/// The filter magnifies a ramp five times, at the coordinate `t`. It must come out as a ramp.
Case magnifiedRamp(std::string name, const std::string& filter, Cure cure) {
  const Step step{"screen", {"source"}, "vec2 t = 0.4 + 0.2 * uv, size = textureSize(source, 0);" + filter};
  return {std::move(name), {{ramp(), step}}, addedSteepness, 0.05, cure, wholeScales()};
}

/// The blur goes from "source", which holds a wall, to "blurred". The wall must come out as an even slope.
Case blurredWall(std::string name, const std::string& blur, Surface blurred = {}) {
  return {std::move(name),
          {{wall(),
            {"blurred", {"source"}, blur, Sampling::Linear, {1.F / kScreen.width}},
            {"screen", {"blurred"}, "color = texture(blurred, uv);", Sampling::Linear}},
           {{"blurred", std::move(blurred)}}},
          addedSteepness,
          0.25,
          NativeTextures()};
}

/// The filter magnifies the edge of a shadow ten times, at the coordinate `t`.
Case softShadow(std::string name, const std::string& filter, Sampling sampling) {
  return {std::move(name),
          {{{"map", {}, "gl_FragDepth = gl_FragCoord.x < 20.3 ? 0.1 : 0.9;"},
            {"screen", {"map"}, "vec3 t = vec3(0.45 + 0.1 * uv, 0.5);" + filter, sampling}},
           {{"map", {{40, 40}, VK_FORMAT_D32_SFLOAT}}}},
          averagedError,
          0.02,
          NativeTextures()};
}

std::vector<Case> filterCases() {
  return {
      magnifiedRamp("BilinearByFetches", R"(
        vec2 at = t * size - 0.5;
        ivec2 i = ivec2(at);
        color = mix(texelFetch(source, i, 0), texelFetchOffset(source, i, 0, ivec2(1, 0)), at.x - i.x);)",
                    Feature::HandFilter),
      magnifiedRamp("BilinearInFixedPoint", R"(
        ivec2 at = ivec2(t * size * 4096) - 2048, i = at >> 12;
        int w = at.x & 4095;
        color = (texelFetch(source, i, 0) * (4096 - w) + texelFetch(source, i + ivec2(1, 0), 0) * w) / 4096;)",
                    Feature::HandFilter),
      magnifiedRamp("BicubicInALoop", R"(
        vec2 at = t * size - 0.5;
        float f = fract(at.x), g = 1 - f;
        vec4 w = vec4(g * g * g, 4 - 3 * f * f * (1 + g), 4 - 3 * g * g * (1 + f), f * f * f) / 6;
        color = vec4(0);
        for (int k = 0; k < 4; ++k) color += w[k] * texelFetch(source, ivec2(floor(at)) + ivec2(k - 1, 0), 0);)",
                    Feature::HandFilter),
      magnifiedRamp("BilinearByPointSamples", R"(
        color = mix(texture(source, t), texture(source, t + vec2(1 / size.x, 0)), fract(t.x * size.x));)",
                    NativeTextures()),
      {"BilinearFromTheIntegerPosition",
       {{ramp(), {"screen", {"source"}, R"(
           vec2 at = p * 0.2 + 10, first = floor(at);
           color = mix(texelFetch(source, ivec2(first), 0), texelFetch(source, ivec2(first) + ivec2(1, 0), 0), at.x - first.x);)"}}},
       pixelError,
       0.001,
       Feature::HandFilter,
       {3}},  // where a host texel lies at the very middle
      // Its weights go through a sine, and repeat every other pixel, as a pattern would.
      {"WindowedByASine",
       {{ramp(), {"screen", {"source"}, R"(
           vec2 size = textureSize(source, 0), at = (0.2 + 0.5 * uv) * size - 0.5, first = (floor(at) + 0.5) / size;
           float weight = sin(0.1 * fract(at).x) / sin(0.1);
           color = mix(texture(source, first), texture(source, first + vec2(1 / size.x, 0)), weight);)"}}},
       addedSteepness,
       0.05,
       {},
       wholeScales()},

      blurredWall("BoxBlurInALoop", R"(
        color = vec4(0);
        for (int k = -3; k <= 3; ++k) color += texture(source, uv + k * value.xy);
        color /= 7;)"),
      blurredWall("BlurByOffsetsIntoBgra", R"(
        color = 0.4 * texture(source, uv);
        color += 0.3 * (textureOffset(source, uv, ivec2(-1, 0)) + textureOffset(source, uv, ivec2(1, 0)));)",
                  {.format = VK_FORMAT_B8G8R8A8_UNORM}),

      softShadow("ShadowWeightedByHand", R"(
        color = vec4(mix(texture(map, t), textureOffset(map, t, ivec2(1, 0)), fract(t.x * 40)));)",
                 Sampling::CompareNearest),
      softShadow("ShadowOfNineFilteredTaps", R"(
        color = vec4(0);
        for (int k = 0; k < 9; ++k) color += texture(map, t + vec3(k % 3 - 1, k / 3 - 1, 0) / 40) / 9;)",
                 Sampling::CompareLinear),
  };
}

INSTANTIATE_TEST_SUITE_P(Filters, Effects, testing::ValuesIn(filterCases()), testing::PrintToStringParamName());

}  // namespace
}  // namespace renderscale::test
