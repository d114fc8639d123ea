// How the device and memory lower the scale.
#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

using Limits = PolicyFixture;

constexpr uint64_t kScreenBytes = uint64_t{kScreen.width} * kScreen.height * 4;

TEST(Letterbox, KeepsThePicturesShapeInsideAnyWindow) {
  EXPECT_EQ(letterbox({640, 480}, {1920, 1080}), (Rect{240, 0, 1440, 1080}));
  EXPECT_EQ(letterbox({640, 360}, {1001, 1001}), (Rect{0, 219, 1001, 563}));
  EXPECT_EQ(letterbox({640, 2}, {1, 1}), (Rect{0, 0, 1, 1}));
  EXPECT_TRUE(letterbox({640, 360}, {0, 720}).empty());
}

TEST_F(Limits, TheDeviceLowersAWholePassAndItsNeighboursStayThere) {
  restart({.maxSide = 4096}, 4);
  const TextureId wide = picture({1600, 400});
  const TextureId depth = picture();
  const TextureId other = picture();
  for (int frame = 0; frame < 200; ++frame, wait(1)) {
    ASSERT_EQ(draw(wide, depth), Scale(2.5));
    ASSERT_EQ(draw(other, depth), Scale(2.5));
    ASSERT_EQ(draw(other), Scale(2.5));
  }
  EXPECT_EQ(cause(other), Cause::DeviceLimit);
  for (uint32_t frame = 0; frame < kRecovery; ++frame, wait(1)) draw(other, depth);
  EXPECT_EQ(draw(other, depth), Scale(4));
}

TEST_F(Limits, AViewportMustFitToo) {
  restart({.maxSide = 4096}, 4);
  const Attachment target{picture()};
  EXPECT_EQ(policy.prepare({.attachments = {&target, 1}, .viewport = {2048, 2048}}).target.scale(), Scale(2));
}

TEST_F(Limits, TheScaleRisesUntilAllLevelsFit) {
  restart({.eligibility = [](const TextureInfo&) { return Eligibility::Picture; }}, 0.5);
  const TextureId id = policy.create({.size = {100, 60}, .levels = 7});
  draw(id);
  EXPECT_EQ(size(id), (Extent{64, 38}));
  EXPECT_EQ(cause(id), Cause::MipChain);
}

TEST_F(Limits, TheBudgetLowersTheScaleUntilMemoryIsFree) {
  restart({.memoryBudget = 18 * kScreenBytes}, 4);
  const TextureId first = picture();
  const TextureId second = picture();
  EXPECT_EQ(draw(first), Scale(4));
  EXPECT_EQ(draw(second), Scale(2));
  EXPECT_EQ(draw(picture()), Scale(1));
  EXPECT_EQ(cause(second), Cause::Memory);
  EXPECT_EQ(policy.addedBytes(), 18 * kScreenBytes);
  policy.destroy(first);
  wait(kRecovery);
  EXPECT_EQ(draw(second), Scale(4));
  policy.setMemoryBudget(8 * kScreenBytes);
  EXPECT_EQ(draw(second), Scale(3));
  policy.setMemoryBudget(3 * kScreenBytes);
  EXPECT_EQ(read(second), Scale(2));
}

TEST_F(Limits, ARefusalIsUndoneAndStepsDownToWhatTheTextureHad) {
  restart({}, 1.5);
  const TextureId id = picture();
  draw(id);
  policy.setScale(3.5);
  for (const float tried : {3.5F, 3.F, 2.F}) {
    EXPECT_EQ(draw(id), Scale(tried));
    EXPECT_TRUE(policy.refuse());
    EXPECT_EQ(size(id), kScreen.scaled(1.5));
  }
  EXPECT_TRUE(run({{id}}).conversions.empty());
  wait(kRecovery);
  EXPECT_EQ(draw(id), Scale(3.5));

  policy.touch(id, Touch::Readback);
  EXPECT_FALSE(policy.refuse()) << "nothing is lower than native";
  EXPECT_EQ(size(id), kScreen.scaled(3.5));
}

}  // namespace
}  // namespace renderscale::test
