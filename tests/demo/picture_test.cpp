// What the game looks like at each scale.
#include <set>

#include <gtest/gtest.h>

#include "demo/fixtures.hpp"
#include "game/hud.hpp"

namespace renderscale::test {
namespace {

constexpr Extent kNative{160, 96};
constexpr uint32_t kCubes = 10;

struct Played {
  explicit Played(const demo::Settings& settings, Extent size = kNative, demo::Shaders shaders = demo::Shaders::Patched)
      : demo(handlesOf(testDevice()), {size, kCubes, shaders}) {
    settle(demo, settings);
  }

  demo::Headless demo;
};

class Picture : public testing::Test {
  void TearDown() override { testDevice().throwOnMessages(); }
};

TEST_F(Picture, AtScale1EqualsThatOfUnpatchedShaders) {
  const demo::Screenshot original = Played({.scale = 1}, kNative, demo::Shaders::Original).demo.screenshot();
  EXPECT_TRUE(Played({.scale = 1}).demo.screenshot().rgba == original.rgba);
  EXPECT_GT(std::set(original.rgba.begin(), original.rgba.end()).size(), 200U) << "it is all but blank";
}

TEST_F(Picture, NeedsPatchedShadersAtOtherScales) {
  EXPECT_LT(psnr(Played({.scale = 2}, kNative, demo::Shaders::Original).demo.screenshot(),
                 Played({.scale = 2}).demo.screenshot()),
            20);
}

TEST_F(Picture, SplitsIntoANativeAndAScaledHalf) {
  constexpr Rect kLeft{0, 0, kNative.width / 2, kNative.height};
  constexpr Rect kRight{kNative.width / 2, 0, kLeft.width, kLeft.height};
  const demo::Screenshot split = Played({.scale = 2, .split = true}).demo.screenshot();
  const demo::Screenshot left = Played({.scale = 1}).demo.screenshot(kLeft, Extent{kNative.width, split.size.height});
  const demo::Screenshot right = Played({.scale = 2}).demo.screenshot(kRight);

  std::vector<uint8_t> joined;
  const size_t rowBytes = size_t{4} * left.size.width;
  for (size_t row = 0; row < left.rgba.size(); row += rowBytes) {
    for (const auto* half : {&left, &right}) std::copy_n(&half->rgba[row], rowBytes, std::back_inserter(joined));
  }
  EXPECT_TRUE(split.rgba == joined);
}

TEST_F(Picture, IsTheSameUnderAnyPacingAndLoad) {
  const demo::Screenshot expected = Played({.scale = 1}).demo.screenshot();
  for (const auto& [mode, name] : demo::kPacingModes) {
    EXPECT_TRUE(Played({.scale = 1, .load = 1, .pacing = mode}).demo.screenshot().rgba == expected.rgba) << name;
  }
}

TEST_F(Picture, HasTheSameSpritesAtAnyScale) {
  constexpr Rect kLabel{3, 3, 40, 14};  // "CORE ", which is opaque
  Played native({.scale = 1, .filter = vulkan::Filter::Nearest});
  for (const float scale : {2.F, 3.F, 4.F}) {
    Played scaled({.scale = scale});
    const demo::Screenshot label = scaled.demo.screenshot(kLabel);
    EXPECT_TRUE(label.rgba == native.demo.screenshot(kLabel, label.size).rgba) << scale;

    const std::vector<uint8_t> all = scaled.demo.screenshot().rgba;
    constexpr std::array<uint8_t, 4> kBetweenCells{255, 0, 255, 255};
    size_t bled = 0;
    for (size_t i = 0; i < all.size(); i += 4)
      bled += std::ranges::equal(std::span(all).subspan(i, 4), kBetweenCells) ? 1U : 0U;
    EXPECT_EQ(bled, 0U) << scale;
  }
}

class ScaledPicture : public Picture, public testing::WithParamInterface<float> {};

TEST_P(ScaledPicture, IsCloserToALargeNativeOneThanAnEnlargedOneIs) {
  const Extent large = kNative.scaled(GetParam());
  Played reference({.scale = 1}, large);
  Played scaled({.scale = GetParam()});
  // The HUD is sized in pixels, so a large native picture is no reference for it.
  const auto belowHud = [](Extent size) {
    const uint32_t top = demo::Hud::kRows * size.height / kNative.height;
    return Rect{0, static_cast<int32_t>(top), size.width, size.height - top};
  };
  const demo::Screenshot truth = reference.demo.screenshot(belowHud(large));
  const double ours = psnr(scaled.demo.screenshot(belowHud(kNative)), truth);
  for (const auto& [filter, name] : demo::kFilters) {
    const double enlarged =
        psnr(Played({.scale = 1, .filter = filter}).demo.screenshot(belowHud(kNative), truth.size), truth);
    std::printf("%gx: scaled %.1f dB, enlarged by %s %.1f dB\n", GetParam(), ours, name, enlarged);
    EXPECT_GE(ours, enlarged + 6) << name;
  }

  // The game's own logic must not notice the scale.
  const demo::Readings expected = reference.demo.session().readings();
  ASSERT_GT(expected.coreVisible, 0.05);
  ASSERT_NE(expected.exposure, demo::Readings().exposure);
  EXPECT_NEAR(scaled.demo.session().readings().coreVisible, expected.coreVisible, 0.01);
  EXPECT_NEAR(scaled.demo.session().readings().exposure, expected.exposure, 0.02);
}

INSTANTIATE_TEST_SUITE_P(Scales, ScaledPicture, testing::Values(1.5F, 2.F, 3.F));

}  // namespace
}  // namespace renderscale::test
