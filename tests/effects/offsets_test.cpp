// Offsets of less than half a pixel, which don't show at scale 1.
#include "effects/cases.hpp"

namespace renderscale::test {
namespace {

Step redScreen() { return {"screen", {}, "color = vec4(1, 0, 0, 1);"}; }

/// The step covers the same native pixels at every scale.
Case covering(std::string name, Step step, Cure cure = Feature::ScreenEdge) {
  step.main = "color = vec4(0, 0, 1, 1);";
  return {std::move(name), {{redScreen(), step}}, pixelError, 0, cure};
}

/// A cell of 8x8 texels has the colour of the screen, and the rest of its atlas has another.
Case sprite(std::string name, std::string vertex, float nudge, Sampling sampling, Cure cure = Feature::TexelCopy) {
  const auto content = [](uint32_t x, uint32_t y, uint32_t /*level*/) {
    return x / 8 == 1 && y / 8 == 2 ? Texel{1, 0, 0, 1} : Texel{0, 1, 0, 1};
  };
  const Step step{.target = "screen",
                  .inputs = {"atlas"},
                  .main = "color = texture(atlas, (vec2(8, 16) + 8 * uv + value.x) / 32);",
                  .sampling = sampling,
                  .value = {nudge},
                  .vertex = std::move(vertex)};
  return {std::move(name),
          {{redScreen(), step}, {{"atlas", {.size = {32, 32}, .content = content}}}},
          pixelError,
          0.01,
          cure};
}

Case projected(Case drawn) {
  drawn.effect.steps.back().main = "color = textureProj(atlas, vec3(vec2(8, 16) + 8 * uv, 32));";
  return drawn;
}

std::vector<Case> offsetCases() {
  return {
      covering("QuadMovedUpAndLeft", {.target = "screen", .vertex = quad(-0.45F, -0.45F, 47.55F, 39.55F)}),
      covering("QuadMovedDownAndRight", {.target = "screen", .vertex = quad(0.45F, 0.45F, 48.45F, 40.45F)}),
      covering("QuadWithAConstantW",
               {.target = "screen", .vertex = quad(0.45F, 0.45F, 48.45F, 40.45F) + "gl_Position *= 2;"}),
      covering("QuadInsideThePicture", {.target = "screen", .vertex = quad(9.51F, 11.51F, 20.49F, 30.49F)}),
      covering("MovedViewport", {.target = "screen", .viewport = {{0.45F, 0.45F, 48, 40, 0, 1}}}, {}),

      sprite("FilteredSprite", quad(10, 12, 18, 20), 0, Sampling::Linear),
      sprite("MirroredSprite", quad(18, 20, 10, 12), 0, Sampling::Linear),
      sprite("NudgedSprite", quad(10, 12, 18, 20), 0.4F, Sampling::Nearest),
      sprite("SpriteMovedByHalfAPixel", quad(9.51F, 11.51F, 17.51F, 19.51F), 0, Sampling::Nearest, Feature::ScreenEdge),
      sprite("SpriteMovedWithItsTexels", quad(10.5F, 12.5F, 18.5F, 20.5F), 0.5F, Sampling::Linear),
      projected(sprite("ProjectedSprite", quad(10, 12, 18, 20), 0, Sampling::Linear)),

      {"NudgedCopiesDoNotDrift",
       {{wall(),
         {"copy", {"source"}, "color = texture(source, uv - 0.4 / textureSize(source, 0));"},
         {"source", {"copy"}, "color = texture(copy, (gl_FragCoord.xy - 0.4) / textureSize(copy, 0));"}}},
       pixelError,
       0,
       Feature::TexelCopy},
  };
}

INSTANTIATE_TEST_SUITE_P(Offsets, Effects, testing::ValuesIn(offsetCases()), testing::PrintToStringParamName());

}  // namespace
}  // namespace renderscale::test
