// The detail that scaling is for, which no cure of an effect may take away.
#include "effects/cases.hpp"

namespace renderscale::test {
namespace {

Step slantedEdge(std::string target) {
  return {std::move(target), {}, std::string("color = vec4(") + kSlant + " > 0);"};
}

/// It plays several frames, since the policy learns from one frame for the next.
Case sharp(std::string name, Effect effect) {
  effect.frames = 3;
  return {std::move(name), std::move(effect), slantError, 1, {}, {4}};
}

/// The shader goes over the scene, with `tap(x, y)` for the scene that many native texels away.
Case overScene(std::string name, std::string main) {
  const Step step{.target = "screen",
                  .inputs = {"scene"},
                  .main = std::move(main),
                  .sampling = Sampling::Linear,
                  .functions = "vec4 tap(float x, float y) { return texture(scene, uv + vec2(x, y) / vec2(48, 40)); }"};
  return sharp(std::move(name), {{slantedEdge("scene"), step}});
}

Step blur(std::string target, const std::string& input) {
  return {std::move(target),
          {input},
          "color = vec4(0); for (int k = -2; k <= 2; ++k) color += texture(" + input + ", uv + vec2(k / 48.0, 0)) / 5;",
          Sampling::Linear};
}

Case smoothAsNative(std::string name, Effect effect) {
  return {std::move(name), std::move(effect), addedSteepness, 0.1};
}

double topLeftRed(const Picture& /*native*/, const Picture& scaled) { return scaled.at(0, 0)[0]; }

std::vector<Case> detailCases() {
  const Step look{"screen", {"image"}, "color = texture(image, uv);", Sampling::Linear};
  const auto columns = [](uint32_t x, uint32_t /*y*/, uint32_t /*level*/) { return Texel{static_cast<float>(x)}; };
  const auto levels = [](uint32_t /*x*/, uint32_t /*y*/, uint32_t level) { return Texel{static_cast<float>(level)}; };
  return {
      overScene("Copy", "color = tap(0, 0);"),
      overScene("Sharpening", "color = 1.4 * tap(0, 0) - 0.1 * (tap(-1, 0) + tap(1, 0) + tap(0, -1) + tap(0, 1));"),
      overScene("Scanlines", "color = texelFetch(scene, p, 0) * (1 - 0.25 * (p.y & 1));"),
      overScene("LightingByAMaterialsFlags", R"(
        int flags = int(tap(0, 0).g * 254);
        color = tap(0, 0) * (1 + (flags >> 8));
        if ((flags & 1) != 0) color *= 1.1;)"),
      sharp("EdgeSmoothedByFwidth",
            {{{"screen", {}, std::string("float d = ") + kSlant + "; color = vec4(d > 0 && d / fwidth(d) > 0.25);"}}}),
      sharp("SlantedGeometry",
            {{{"screen", {}, "color = vec4(0);"},
              {.target = "screen",
               .main = "color = vec4(1);",
               .vertex = "gl_Position = vec4(2 * vec2(max(uv.x, 0.3 + 0.2 * uv.y), uv.y) - 1, 0, 1);"}}}),
      sharp("MenuOverABlurredBackdrop",
            {{wall(), blur("screen", "source"), {"screen", {}, "if (uv.y > 0.5) discard;" + slantedEdge("").main}}}),
      sharp("DepthOfField",
            {{slantedEdge("scene"),
              blur("far", "scene"),
              {"screen", {"scene", "far"}, "color = mix(texture(scene, uv), texture(far, uv), step(0.6, uv.y));"}}}),

      smoothAsNative("Gradients", {{{"screen", {}, "color = vec4(uv.x, gl_FragCoord.x / 48, 0, 0);"}}}),
      smoothAsNative("MagnifiedTexture", {{look}, {{"image", {.size = {4, 4}, .content = columns}}}}),
      {"MinifiedTextureShowsItsFinestLevel",
       {{look}, {{"image", {.size = {192, 160}, .levels = 3, .content = levels}}}},
       topLeftRed,
       0,
       {},
       {4}},
  };
}

INSTANTIATE_TEST_SUITE_P(Detail, Effects, testing::ValuesIn(detailCases()), testing::PrintToStringParamName());

}  // namespace
}  // namespace renderscale::test
