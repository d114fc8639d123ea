// Data in neighbouring texels, which fetches and gathers must find as they do at scale 1.
#include "effects/cases.hpp"

namespace renderscale::test {
namespace {

/// The shader reads numbered texels.
Case reading(std::string name, std::string main, Cure cure) {
  const Step step{.target = "screen", .inputs = {"source"}, .main = std::move(main), .value = {2}};
  return {std::move(name), {{numbers(), step}}, pixelError, 0, cure, {1.25, 1.5, 1.75, 2.5, 3}};
}

std::vector<Case> dataCases() {
  return {
      reading("FetchedNeighbours", R"(
        color.r = texelFetch(source, min(p + 1, ivec2(47, 39)), 0).r;
        color.g = texelFetchOffset(source, max(p, 3), 0, ivec2(-3, -1)).r;
        color.b = texelFetch(source, ivec2(47, 39) - p, 0).r;
        color.a = texelFetch(source, p / 3, 0).r;)",
              Feature::TexelFetch),
      reading("ShiftByAComputedLevel", "color = texelFetch(source, p >> int(value.x), 0);", Feature::TexelFetch),
      reading("GatheredNeighbours", "color = textureGather(source, uv + 0.01 / vec2(48, 40));", Feature::Gather),

      {"RecordFetchedByAVertexShader",
       {{ramp(),
         {.target = "screen",
          .inputs = {"source"},
          .main = "color = uv.xyxy;",
          .vertex = quad(0, 0, 48, 40) + "uv = texelFetch(source, ivec2(5, 7), 0).xy;"}},
        {},
        2},
       pixelError,
       0.001,
       NativeTextures()},

      // As in FXAA. The two ways to the right neighbour must agree.
      {"GatherBesideAnOffset",
       {{ramp(), {"screen", {"source"}, R"(
           vec4 four = textureGather(source, uv + 0.01 / vec2(48, 40));
           color = vec4(p.x < 47 ? four.z - textureLodOffset(source, uv, 0, ivec2(1, 0)).r : 0);)"}}},
       pixelError,
       0.001,
       Feature::Gather,
       wholeScales()},

      // The value rises by 50 in a native pixel, and bytes of two values would be off by about 256.
      {"ValueSplitOverTwoTexels",
       {{{"source", {}, "color = vec4(floor(50 * gl_FragCoord.x));"},
         {"bytes", {"source"}, R"(
           int whole = int(texelFetch(source, ivec2(p.x / 2, p.y), 0).r);
           color = vec4((p.x % 2 == 0 ? whole & 255 : whole >> 8) / 255.0);)"},
         {"screen", {"bytes"}, R"(
           ivec2 low = p * ivec2(2, 1);
           color = round(255 * texelFetch(bytes, low, 0)) + 256 * round(255 * texelFetch(bytes, low + ivec2(1, 0), 0));)"}},
        {{"bytes", {{96, 40}, VK_FORMAT_B8G8R8A8_UNORM}}}},
       pixelError,
       50,
       Feature::HandFilter},
      {"ValueJoinedFromTwoSamples",
       {{{"bytes", {}, "int whole = int(25 * gl_FragCoord.x); color = vec4(p.y % 2 == 0 ? whole & 255 : whole >> 8);"},
         {"screen", {"bytes"}, R"(
           vec2 apart = vec2(0, 0.5 / 80);
           color = texture(bytes, uv - apart) + 256 * texture(bytes, uv + apart);)"}},
        {{"bytes", {{48, 80}}}}},
       pixelError,
       13,
       Feature::HandFilter},
  };
}

INSTANTIATE_TEST_SUITE_P(Data, Effects, testing::ValuesIn(dataCases()), testing::PrintToStringParamName());

}  // namespace
}  // namespace renderscale::test
