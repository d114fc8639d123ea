#include "effects/cases.hpp"

#include "runtime/printers.hpp"
#include "support/spirv.hpp"

namespace renderscale::test {
namespace {

void expectRight(const Case& tested, Build build) {
  Player& player = defaultPlayer();
  const Picture native = player.play(tested.effect, {.build = build, .patched = false});
  EXPECT_TRUE(toBytes(player.play(tested.effect, {1, build}).texels) == toBytes(native.texels)) << "at scale 1";
  for (const float scale : tested.scales) {
    const Picture scaled = player.play(tested.effect, {scale, build});
    EXPECT_EQ(scaled.size, native.size.scaled(scale));
    EXPECT_LE(tested.flaw(native, scaled), tested.bound) << "at scale " << scale;
  }
}

/// Nothing, if the case has no cure.
std::optional<Picture> playWithoutCure(const Case& tested) {
  const float scale = tested.scales.back();
  if (const auto* feature = std::get_if<Feature>(&tested.cure)) {
    return defaultPlayer().play(tested.effect, {.scale = scale, .without = *feature});
  }
  if (std::holds_alternative<NativeTextures>(tested.cure)) {
    return Player(PolicyOptions{.mendsEffects = false}).play(tested.effect, {scale});
  }
  return {};
}

TEST_P(Effects, AreRightAsWrittenAndWrongWithTheirCureSwitchedOff) {
  const Case& tested = GetParam();
  expectRight(tested, Build::Plain);
  if (const std::optional<Picture> uncured = playWithoutCure(tested)) {
    EXPECT_GT(tested.flaw(defaultPlayer().play(tested.effect, kOriginal), *uncured), tested.bound);
  }
}

TEST_P(Effects, AreRightWhenOptimized) { expectRight(GetParam(), Build::Optimized); }

}  // namespace
}  // namespace renderscale::test
