// Generated chains of passes. The oracle is the unpatched program at scale 1, so a wrong rule can't agree with it.
#include <cmath>
#include <sstream>

#include <gtest/gtest.h>

#include "effects/player.hpp"
#include "patch/random/dice.hpp"

namespace renderscale::test {
namespace {

/// A kind of pass. It reads `source`, and gets four random numbers from 0 to 1 as `value`.
struct Link {
  const char* main;
  Sampling sampling = Sampling::Nearest;
};

constexpr const char* kFunctions = R"(
  #define size textureSize(source, 0)
  vec4 fetch(ivec2 at) { return texelFetch(source, clamp(at, ivec2(0), size - 1), 0); }
  vec4 tap(vec2 texels) { return texture(source, uv + texels / size); })";

// Level at the picture's edges, where clamping would otherwise differ by scale.
constexpr const char* kWaves = R"(
  vec2 waves = cos(3.14159265 * uv * floor(3 + 4 * value.xy));
  color = 0.5 + 0.5 * vec4(waves, waves.x * waves.y, -waves.x);)";

constexpr Link kNudgedCopy{"color = tap(0.9 * value.xy - 0.45);"};

constexpr std::array kFilters{
    Link{"color = fetch(size - 1 - p);"},
    Link{"color = tap(vec2(0)) * (0.8 + 0.2 * value);", Sampling::Linear},
    Link{"color = 1.4 * tap(vec2(0)) - 0.2 * (tap(vec2(1, 0)) + tap(vec2(-1, 0)));", Sampling::Linear},
    Link{R"(
      color = vec4(0);
      for (int k = -2; k <= 2; ++k) color += tap(k * (value.x < 0.5 ? vec2(1, 0) : vec2(0, 1))) * (3 - abs(k)) / 9;)",
         Sampling::Linear},
    Link{R"(
      vec2 at = (0.5 * value.xy + 0.5 * uv) * size - 0.5, f = fract(at);
      ivec2 i = ivec2(floor(at));
      color = mix(mix(fetch(i), fetch(i + ivec2(1, 0)), f.x), mix(fetch(i + ivec2(0, 1)), fetch(i + 1), f.x), f.y);)"},
    Link{R"(
      vec2 t = 0.5 * value.xy + 0.5 * uv, f = fract(t * size - 0.5);
      vec4 four = textureGather(source, (floor(t * size - 0.5) + 1) / size);
      color = vec4(mix(mix(four.w, four.z, f.x), mix(four.x, four.y, f.x), f.y));)"},
};

constexpr std::array kFinishes{
    Link{"color = tap(vec2(0));", Sampling::Linear},
    Link{"color = fetch(p) * (mod(gl_FragCoord.x + gl_FragCoord.y, 2) < 0.5 ? 1 : 0.5);"},
    Link{"color = tap(vec2(0)) * (mod(gl_FragCoord.y - 0.5, 2) == 0 ? 0.5 : 1);", Sampling::Linear},
};

constexpr std::array kMoves{
    Link{"color = fetch(p + ivec2(8 * value.xy) - 4);"},
    Link{"color = fetch(size - 1 - p);"},
    Link{"color = fetch(p.yx);"},
    Link{"color = fetch(p >> int(3 * value.x));"},
    Link{"color = fetch(p / 3 + ivec2(9 * value.xy));"},
    Link{"color = fetch(2 * p) + fetch(2 * p + 1).yzwx;"},
    Link{"color = fetch(p ^ 1);"},
    Link{"color = fetch(p) - fetch(p + ivec2(1, 0)).wxyz;"},
    Link{"color = textureGather(source, (vec2(p) + 1) / size);"},
};

std::array<float, 4> randomValue(Dice& dice) {
  std::array<float, 4> value{};
  for (float& number : value) number = static_cast<float>(dice.below(64)) / 64;
  return value;
}

/// Each pass reads the target of the one before.
Effect chain(Dice& dice, const char* first, const std::vector<Link>& links) {
  Effect effect{.steps = {{.target = "source#0", .main = first, .value = randomValue(dice)}},
                .frames = 1 + dice.below(2)};
  for (const Link& link : links) {
    effect.steps.push_back({"source#" + std::to_string(effect.steps.size()),
                            {effect.steps.back().target},
                            link.main,
                            link.sampling,
                            randomValue(dice),
                            kFunctions});
  }
  return effect;
}

std::vector<Link> someOf(Dice& dice, std::span<const Link> kinds) {
  std::vector<Link> links(1 + dice.below(3));
  for (Link& link : links) link = dice.pick(kinds);
  return links;
}

Effect randomPicture(Dice& dice) {
  std::vector<Link> links = someOf(dice, kFilters);
  if (dice.oneIn(2)) links.insert(links.begin(), kNudgedCopy);
  links.push_back(dice.pick(kFinishes));
  Effect effect = chain(dice, kWaves, links);
  for (const Step& step : effect.steps) {
    if (dice.oneIn(4)) effect.surfaces[step.target].format = VK_FORMAT_B8G8R8A8_UNORM;
  }
  return effect;
}

Effect randomData(Dice& dice) {
  return chain(dice, "color = vec4(p.x + 100 * p.y, p, p.x ^ p.y);", someOf(dice, kMoves));
}

struct Property {
  Effect (*generate)(Dice&);
  std::array<float, 4> scales;
  Measure flaw;
  double (*bound)(float scale);
};

// The waves change by up to 0.2 in a pixel, and their curvature accounts for the first term. At an even scale, no host
// texel is in the middle of a native one, so a filter by hand reads half a host texel off. Each such filter magnifies
// twice, and so a chain of them adds less than twice the first one's error.
double pictureBound(float scale) { return 0.04 + (std::fmod(scale, 2) == 0 ? 2 * 0.2 * 0.5 / scale : 0); }

// The finishes' patterns average down exactly only at whole scales.
constexpr Property kPictures{randomPicture, {2, 3, 4, 5}, averagedError, pictureBound};
constexpr Property kData{randomData, {1.25, 1.5, 2.75, 3}, pixelError, [](float /*scale*/) { return 0.; }};

struct Trial {
  Trial(const Property& property, uint32_t seed)
      : dice(seed),
        effect(property.generate(dice)),
        playback{dice.pick(property.scales), dice.oneIn(2) ? Build::Optimized : Build::Plain},
        native(defaultPlayer().play(effect, {.build = playback.build, .patched = false})) {}

  [[nodiscard]] std::string describe() const {
    std::ostringstream text;
    text << "scale " << playback.scale << ", " << name(playback.build) << ", frames: " << effect.frames;
    for (const Step& step : effect.steps) text << "\n" << step.main << "  // " << testing::PrintToString(step.value);
    return text.str();
  }

  Dice dice;
  Effect effect;
  Playback playback;
  Picture native;
};

void expectHolds(const Property& property) {
  for (uint32_t seed = 0; seed < seedCount(); ++seed) {
    const Trial trial(property, seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ", " + trial.describe());
    const Picture unscaled = defaultPlayer().play(trial.effect, {1, trial.playback.build});
    EXPECT_TRUE(toBytes(unscaled.texels) == toBytes(trial.native.texels)) << "at scale 1";
    const Picture scaled = defaultPlayer().play(trial.effect, trial.playback);
    EXPECT_LE(property.flaw(trial.native, scaled), property.bound(trial.playback.scale));
  }
}

TEST(RandomEffects, StayNearTheirNativePicture) { expectHolds(kPictures); }
TEST(RandomEffects, KeepDataEqual) { expectHolds(kData); }

bool someSeedFailsWithout(const Property& property, Feature feature) {
  for (uint32_t seed = 0; seed < 100; ++seed) {
    Trial trial(property, seed);
    trial.playback.without = feature;
    const Picture scaled = defaultPlayer().play(trial.effect, trial.playback);
    if (property.flaw(trial.native, scaled) > property.bound(trial.playback.scale)) return true;
  }
  return false;
}

TEST(RandomEffects, NoticeAMissingRewrite) {
  EXPECT_TRUE(someSeedFailsWithout(kPictures, Feature::HandFilter));
  EXPECT_TRUE(someSeedFailsWithout(kPictures, Feature::TexelCopy));
  EXPECT_TRUE(someSeedFailsWithout(kPictures, Feature::PixelCentre));
  EXPECT_TRUE(someSeedFailsWithout(kData, Feature::Gather));
}

}  // namespace
}  // namespace renderscale::test
