// Guest memory: transfers by their regions, aliases that end, and large textures that are seldom drawn to.
#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

using GuestMemory = PolicyFixture;

constexpr std::array kCorner{Rect{0, 0, 64, 64}};
constexpr std::array kWhole{Rect{0, 0, kScreen.width, kScreen.height}};

TEST_F(GuestMemory, SmallTransfersInEveryFrameCostTheSceneNothing) {
  const TextureId scene = picture();
  const auto frame = [&] {
    policy.touch(scene, Touch::Upload, kCorner);
    ASSERT_EQ(draw(scene), Scale(2));
    policy.touch(scene, Touch::Readback, kCorner);
    ASSERT_EQ(present(scene), Scale(2));
  };
  EXPECT_EQ(lateConversions(frame), 0U);
  EXPECT_EQ(lateLoans, 0U);
}

TEST_F(GuestMemory, SmallTransfersThatAddUpToALargeOneInEveryFrameDo) {
  for (const Touch how : {Touch::Upload, Touch::Readback}) {
    const TextureId scene = picture();
    const auto frame = [&] {
      draw(scene);
      present(scene);
      for (int32_t y = 0; y < 360; ++y) policy.touch(scene, how, std::array{Rect{0, y, 640, 1}});
    };
    EXPECT_EQ(lateConversions(frame), 0U);
    EXPECT_EQ(cause(scene), how == Touch::Upload ? Cause::Uploads : Cause::Readback);
  }
}

TEST_F(GuestMemory, ARareReadbackOfTheScenesDepthCostsItNothing) {
  const TextureId color = picture();
  const TextureId depth = depthBuffer();
  for (uint32_t frame = 0; frame < 1000; ++frame, wait(1)) {
    ASSERT_EQ(draw(depth), Scale(2));
    ASSERT_EQ(draw(color, depth), Scale(2));
    if (frame % 300 != 0) continue;
    ASSERT_TRUE(policy.touch(depth, Touch::Readback, kWhole).conversions.empty());
    ASSERT_TRUE(policy.touch(depth, Touch::Readback).target.isNative()) << "for a host that names no region";
    ASSERT_TRUE(policy.touch(depth, Touch::GpuRead).conversions.at(0).unchanged);
  }
}

TEST_F(GuestMemory, WhatOnlyTheGuestReadsIsDataAndIsDrawnNatively) {
  for (const std::span<const Rect> regions : {std::span<const Rect>(kCorner), {kWhole}, {}}) {
    const std::array ids{picture(), picture()};
    draw(ids[0], ids[1]);
    for (const TextureId id : ids) policy.touch(id, Touch::Readback, regions);
    EXPECT_EQ(draw(ids[0], ids[1]), Scale(1));
    EXPECT_EQ(cause(ids[1]), Cause::Readback);
  }
}

TEST_F(GuestMemory, AliasesEndWithTheTextureThatJoinedThemOrWhenTakenBack) {
  for (const bool destroys : {false, true}) {
    const std::array ids{picture(), picture(), picture(), picture()};
    const auto [a, b, c, d] = ids;
    const TextureId cube = policy.createView(d, {.shape = Shape::Other});
    policy.overrideScale(c, 3);
    for (const auto& [x, y] : {std::pair(a, b), {c, b}, {c, cube}}) ASSERT_TRUE(policy.alias(x, y));
    EXPECT_EQ(draw(a), Scale(1));
    EXPECT_FALSE(policy.unalias(a, c));
    ASSERT_TRUE(destroys ? policy.destroy(b) : policy.unalias(b, c));
    wait(kRecovery);
    EXPECT_EQ(run({{a}}).conversions.size(), destroys ? 1U : 2U);
    EXPECT_EQ(size(a), kScreen.scaled(2));
    EXPECT_EQ(draw(c), Scale(1));
    ASSERT_TRUE(policy.unalias(c, d));
    EXPECT_EQ(draw(c), Scale(3));
    EXPECT_EQ(cause(d), Cause::Ineligible);
  }
}

TEST_F(GuestMemory, AnAliasOutlastsAnotherPathAndFollowsATextureThatBecomesAView) {
  const std::array ids{picture(), picture(), picture(), picture()};
  const auto [a, b, c, parent] = ids;
  for (const auto& [x, y] : {std::pair(a, b), {b, c}, {c, a}}) policy.alias(x, y);
  ASSERT_TRUE(policy.makeView(b, parent));
  ASSERT_TRUE(policy.unalias(a, c));
  policy.destroy(b);
  EXPECT_EQ(run({{a}}).conversions.size(), 3U);
}

TEST_F(GuestMemory, AnAtlasIsScaledOnlyIfItIsDrawnToFrameAfterFrame) {
  restart({}, 3);
  const TextureId atlas = picture({4096, 4096});
  for (int i = 0; i < 10; ++i, wait(30)) {
    EXPECT_EQ(draw(atlas), Scale(1));
    read(atlas);
  }
  EXPECT_EQ(cause(atlas), Cause::DrawnOnce);
  EXPECT_EQ(policy.addedBytes(), 0U);
  for (int i = 0; i < 2; ++i, wait(1)) draw(atlas);
  EXPECT_EQ(draw(atlas), Scale(3));
  EXPECT_EQ(draw(picture({3840, 2160})), Scale(3)) << "a screen";
}

}  // namespace
}  // namespace renderscale::test
