// How the device and memory lower the scale.
#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

using Limits = PolicyFixture;

constexpr Extent kFullHd{1920, 1080};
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

TEST_F(Limits, ASideIsLoweredOnlyPastTheDevicesAndNeverWrapsAround) {
  restart({.maxSide = 4096}, 16);
  EXPECT_EQ(draw(picture({256, 256})), Scale(16));
  EXPECT_EQ(draw(picture({257, 256})).y, 15.75F);
  EXPECT_EQ(draw(picture({4097, 4096})), Scale(1));
  const Attachment target{picture({256, 256})};
  EXPECT_EQ(policy.prepare({.attachments = {&target, 1}, .viewport = {1 << 28, 1}}).target.scale(), Scale(1));
}

TEST_F(Limits, GroupsAreLoweredOnlyPastTheDevices) {
  restart({}, 3);
  for (const auto& [count, scale] : {std::pair(21845U, 3.F), {21846U, 2.F}, {65535U, 1.F}, {UINT32_MAX, 1.F}}) {
    const Attachment target{picture()};
    EXPECT_EQ(policy.prepare({.attachments = {&target, 1}, .groups = {1, count}}).target.scale(), Scale(scale));
  }
}

TEST_F(Limits, TargetsOfDifferentSizesGetAScaleThatRoundsNeitherUntilTheyPart) {
  restart({}, 1.3F);
  const TextureId color = picture({1920, 1080});
  const TextureId depth = picture({1920, 1088});
  EXPECT_EQ(draw(color, depth), Scale(1.25));
  EXPECT_EQ(cause(color), Cause::SharedPass);
  EXPECT_EQ(draw(depth), Scale(1.25));
  wait(kRecovery);
  EXPECT_EQ(draw(color), Scale(1.3F));
}

TEST_F(Limits, TargetsThatAgreeOnlyAtNativeScaleCostTheirNeighboursNothing) {
  restart({}, 1.5);
  const TextureId color = picture();
  const TextureId depth = picture();
  const TextureId small = picture({80, 45});
  for (uint32_t frame = 0; frame < 2 * kRecovery; ++frame, wait(1)) {
    ASSERT_EQ(draw(color, depth), Scale(1.5));
    ASSERT_EQ(run({{small}, {depth, true}}).target.scale(), Scale(1));
    ASSERT_EQ(read(depth), Scale(1.5));
  }
  EXPECT_EQ(cause(small), Cause::SharedPass);
}

TEST_F(Limits, TargetsOfDifferentSizesKeepAnyScaleAtWhichTheyAgree) {
  struct Case {
    Scale scale;
    Extent small;
    Extent host;
  };
  for (const auto& [scale, small, host] : {Case{4.F / 3, {960, 540}, {1280, 720}},
                                           {4.F / 3, {240, 135}, {320, 180}},
                                           {1.3333F, {480, 270}, {640, 360}},
                                           {2.F / 3, {240, 135}, {160, 90}},
                                           {{1.5, 4.F / 3}, {240, 135}, {360, 180}},
                                           {{1.5, 1}, {1920, 135}, {2880, 135}}}) {
    restart({}, scale);
    const TextureId depth = picture(kFullHd);
    EXPECT_EQ(run({{picture(small)}, {depth, true}}).target.host, host);
    EXPECT_EQ(run({{picture(kFullHd)}, {depth}}).target.host, kFullHd.scaled(scale));
    EXPECT_EQ(cause(depth), Cause::Requested);
  }
}

TEST_F(Limits, AnAxisThatAgreesStaysUnlessBothAreEqual) {
  for (const auto& [asked, given] : {std::pair<Scale, Scale>({1.5, 2.5}, {1.5, 2}), {2.5, 2}}) {
    restart({}, asked);
    EXPECT_EQ(draw(picture({80, 45}), picture()), given);
  }
}

TEST_F(Limits, AnExactScaleGivesWayToAnotherPassAndReturnsAfterIt) {
  restart({}, 7.F / 3);
  const TextureId depth = picture(kFullHd);
  const TextureId thirds = picture({240, 135});
  const TextureId eighths = picture({1920, 1088});
  draw(eighths, depth);
  for (uint32_t frame = 0; frame < 4 * kRecovery; ++frame, wait(1)) {
    ASSERT_EQ(draw(thirds, depth), Scale(2));
    ASSERT_EQ(draw(eighths, depth), Scale(2));
  }
  for (uint32_t frame = 0; frame < kRecovery; ++frame, wait(1)) draw(thirds, depth);
  EXPECT_EQ(draw(thirds, depth), Scale(7.F / 3));
}

TEST_F(Limits, AStepThatReachesNativeOnOneAxisOrWithAnotherLimitCostsNeighboursNothing) {
  struct Case {
    PolicyOptions options;
    Scale asked;
    Scale scene;
    Extent viewport{};
  };
  for (const auto& [options, asked, scene, viewport] : {Case{{.memoryBudget = 40 << 20}, 2, 1.75},
                                                        {{.memoryBudget = 9'340'000}, 2, 1.25},
                                                        {{.maxSide = 3000}, 2, 1.5},
                                                        {{.maxSide = 4096}, 2, 1.5, {2600, 1}},
                                                        {{}, {2, 1.5}, {2, 1.5}}}) {
    restart(options, asked);
    const std::array<Attachment, 2> targets{{{picture(kFullHd)}, {picture(kFullHd)}}};
    const TextureId small = picture({240, 135});
    for (uint32_t frame = 0; frame < 3 * kRecovery; ++frame, wait(1)) {
      ASSERT_EQ(policy.prepare({.attachments = targets, .viewport = viewport}).target.scale(), scene);
      ASSERT_EQ(run({{small}, {targets[1].texture, true}}).target.scale(), Scale(1));
    }
  }
}

TEST_F(Limits, AStepFromAnEarlierScaleTakesNoNeighbourToNative) {
  restart({}, 2.5);
  const TextureId depth = picture();
  EXPECT_EQ(draw(picture({80, 45}), depth), Scale(2));
  policy.setScale(1.5);
  EXPECT_EQ(read(depth), Scale(1.5));
  EXPECT_EQ(draw(picture(), depth), Scale(1.5));
}

TEST_F(Limits, APeriodicBoundComesToHoldUntilItIsGone) {
  const std::vector<std::function<void(Attachment, uint32_t)>> causes{
      [&](Attachment depth, uint32_t) {
        run({{picture({80, 45})}, depth});
      },
      [&](Attachment depth, uint32_t turn) {
        run({{picture({641 + 2 * turn, 360})}, depth});
      },
      [&](Attachment depth, uint32_t) {
        policy.prepare({.attachments = {&depth, 1}, .viewport = {8192, 1}});
      },
      [&](Attachment depth, uint32_t) {
        policy.prepare({.attachments = {&depth, 1}, .groups = {30000, 1}});
      }};
  // The scene may have a looser bound of its own all the while.
  for (const auto& [viewport, highest] : {std::pair(1U, 2.5F), {7000U, 2.25F}}) {
    for (const auto& periodic : causes) {
      restart({}, 2.5);
      const std::array<Attachment, 2> targets{{{picture()}, {picture()}}};
      const Pass scene{.attachments = targets, .viewport = {viewport, 1}};
      for (uint32_t frame = 0; frame < 3000; ++frame, wait(1)) {
        const Scale scale = policy.prepare(scene).target.scale();
        ASSERT_TRUE(frame <= 90 || scale == 2) << "cause " << &periodic - causes.data() << ", frame " << frame;
        if (frame % 90 == 0) periodic(targets[1], frame / 90);
      }
      for (uint32_t frame = 0; frame < 16 * kRecovery; ++frame, wait(1)) policy.prepare(scene);
      EXPECT_EQ(policy.prepare(scene).target.scale(), Scale(highest));
    }
  }
}

TEST_F(Limits, ABoundThatAPeriodicPassHandsOnComesToHoldToo) {
  restart({.maxSide = 4096}, 4);
  const TextureId wide = picture({1600, 400});
  const TextureId depth = picture();
  const TextureId other = picture();
  for (uint32_t frame = 0; frame < 2000; ++frame, wait(1)) {
    draw(wide, depth);
    if (frame % 90 == 0) draw(other, depth);
    ASSERT_TRUE(draw(other) == 2.5 || frame < 180) << frame;
  }
}

TEST_F(Limits, AStoredImageMustAgreeWithADrawButNotWithAKernelsOthers) {
  restart({}, 1.5);
  Report shader{.textures = {{.binding = 0, .usage = Usage::Write}, {.binding = 1, .usage = Usage::Write}}};
  EXPECT_EQ(run({{picture()}}, shader, {picture({61, 47})}).target.scale(), Scale(1));
  const TextureId scaled = picture();
  draw(scaled);
  shader.dispatch = Dispatch::Replicated;
  shader.dispatchReason = Reason::SeveralImages;
  EXPECT_EQ(run({}, shader, {scaled, picture({61, 47})}).target.scale(), Scale(1.5));
}

TEST_F(Limits, BoundsFromTwoPassesHoldTogetherWithoutFlapping) {
  restart({.maxSide = 4096}, 4);
  const TextureId depth = picture();
  const TextureId odd = picture({161, 91});
  const TextureId wide = picture({1600, 400});
  size_t late = 0;
  for (uint32_t frame = 0; frame < 4 * kRecovery; ++frame, wait(1)) {
    const size_t conversions = run({{odd}, {depth}}).conversions.size() + run({{wide}, {depth}}).conversions.size();
    if (frame > 1) late += conversions;
  }
  EXPECT_EQ(late, 0U);
  EXPECT_EQ(size(wide), (Extent{3200, 800}));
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
