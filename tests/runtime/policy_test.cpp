// Which textures are scaled, and how they recover.
#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

using Scaling = PolicyFixture;

/// Reads binding 0 and writes binding 1.
Report kernel(Dispatch dispatch, std::optional<Reason> ofOutput = {}) {
  return {
      .dispatch = dispatch,
      .dispatchReason = Reason::OwnPosition,
      .textures = {{.binding = 0, .usage = Usage::Fetch}, {.binding = 1, .usage = Usage::Write, .reason = ofOutput}}};
}

TEST_F(Scaling, StartsWhenATextureIsFirstDrawnTo) {
  const TextureId shadows =
      policy.create({.size = {512, 256}, .layers = 4, .samples = 4, .texels = Texels::DepthStencil});
  EXPECT_EQ(read(shadows), Scale(1));
  EXPECT_EQ(cause(shadows), Cause::NotDrawn);
  policy.setScale({2, 0.5});
  const Decision first = run({{shadows}});
  ASSERT_EQ(first.conversions.size(), 1U);
  EXPECT_EQ(first.conversions[0].from, (Extent{512, 256}));
  EXPECT_EQ(first.conversions[0].to, (Extent{1024, 128}));
  EXPECT_EQ(policy.state(shadows)->bytes, 1024U * 128 * 4 * 4 * 4);
  EXPECT_TRUE(run({{shadows}}).conversions.empty());
}

TEST_F(Scaling, IsNeverForOtherKindsNorTheirViewsAndPasses) {
  for (const TextureInfo info :
       {TextureInfo{.size = kScreen, .shape = Shape::Other}, {.size = kScreen, .texels = Texels::Compressed}}) {
    const TextureId view = policy.createView(policy.create(info), {.texels = Texels::Color});
    const TextureId neighbour = picture();
    EXPECT_EQ(draw(view, neighbour), Scale(1));
    EXPECT_EQ(cause(view), Cause::Ineligible);
    EXPECT_EQ(cause(neighbour), Cause::SharedPass);
  }
}

TEST_F(Scaling, EndsForTheWholeFamilyWhileOneViewForbidsIt) {
  const TextureId parent = policy.create({.size = kScreen, .levels = 2});
  const TextureId sibling = policy.createView(parent, {.level = 1});
  draw(sibling);
  EXPECT_EQ(size(sibling), kScreen);
  const TextureId cube = policy.createView(parent, {.shape = Shape::Other});
  EXPECT_EQ(read(sibling), Scale(1));
  EXPECT_EQ(size(parent), kScreen);
  policy.destroy(cube);
  EXPECT_EQ(draw(parent), Scale(2));
}

TEST_F(Scaling, EndsForTheParentOfATextureThatBecameAViewLater) {
  const TextureId early = picture({320, 180});
  draw(early);
  const TextureId parent = policy.create({.size = kScreen, .levels = 2});
  EXPECT_FALSE(policy.makeView(early, parent, 0));
  ASSERT_TRUE(policy.makeView(early, parent, 1));
  EXPECT_EQ(policy.touch(parent, Touch::GpuWrite).target.scale(), Scale(2));
  const Decision decision = policy.touch(early, Touch::Readback);
  ASSERT_EQ(decision.conversions.size(), 1U);
  EXPECT_EQ(decision.conversions[0].texture, parent);
  EXPECT_EQ(draw(parent), Scale(1));
  EXPECT_EQ(policy.addedBytes(), 0U);
}

TEST_F(Scaling, LastsForAPictureThatBecameAViewOfALongMipChain) {
  const TextureId id = picture();
  const TextureId chain = policy.create({.size = kScreen, .levels = 10});
  ASSERT_TRUE(policy.makeView(id, chain));
  EXPECT_EQ(draw(id), Scale(2));
  policy.destroy(id);
  EXPECT_EQ(draw(chain), Scale(1));
}

TEST_F(Scaling, IsSharedByAliases) {
  const TextureId color = picture();
  const TextureId bits = policy.create({.size = kScreen, .texels = Texels::Integer});
  policy.alias(color, bits);
  EXPECT_EQ(run({{color}}).conversions.size(), 2U);
  EXPECT_EQ(policy.touch(bits, Touch::Readback).conversions.size(), 2U);
  EXPECT_EQ(cause(color), Cause::Readback);
}

TEST_F(Scaling, ReachesTheViewsAndAliasesThatOutliveOthers) {
  std::vector<TextureId> images;
  std::vector<TextureId> views;
  for (size_t i = 0; i < 6; ++i) {
    images.push_back(picture());
    for (int view = 0; view < 3; ++view) views.push_back(policy.createView(images[i]));
    read(views.back());
    policy.alias(images[i % 2 == 0 ? i : 0], images[i % 2 == 0 ? 0 : i]);
  }
  for (const TextureId id : {images[1], images[5], views[0], views[2], views[7]}) ASSERT_TRUE(policy.destroy(id));
  EXPECT_EQ(run({{views[1]}}).conversions.size(), 4U);
  for (size_t i = 0; i < views.size(); ++i) {
    const bool lives = i == 1 || (i >= 6 && i < 15 && i != 7);
    EXPECT_EQ(read(views[i]), Scale(lives ? 2 : 1)) << i;
  }
}

TEST_F(Scaling, FollowsAShadersReport) {
  const TextureId a = picture();
  const TextureId b = picture();
  draw(a, b);
  const Decision decision = run({}, {.textures = {{.binding = 1, .reason = Reason::ImageAtomics}}}, {a, b});
  EXPECT_EQ(decision.textures[0].scale(), Scale(2));
  EXPECT_EQ(decision.textures[1].scale(), Scale(1));
  EXPECT_EQ(policy.state(b)->shaderReason, Reason::ImageAtomics);
  EXPECT_EQ(run({}, {.reason = Reason::UnknownImage}, {a}).textures[0].scale(), Scale(1));
  EXPECT_EQ(run({{picture()}}, kCountingShader).target.scale(), Scale(1));
}

TEST_F(Scaling, ReachesKernelsThatAllowItAndWorkOnScaledImages) {
  const TextureId scaled = picture();
  draw(scaled);
  const TextureId output = picture();
  EXPECT_EQ(run({}, kernel(Dispatch::Scaled), {picture(), output}).target.scale(), Scale(1));
  EXPECT_EQ(cause(output), Cause::NativeInputs);
  EXPECT_EQ(run({}, kernel(Dispatch::Replicated), {scaled, output}).target.scale(), Scale(2));
  EXPECT_EQ(run({}, kernel(Dispatch::Native, Reason::NativePass), {scaled, output}).target.scale(), Scale(1));
  EXPECT_EQ(read(scaled), Scale(2));
}

TEST_F(Scaling, TravelsWithCopies) {
  const TextureId scaled = picture();
  draw(scaled);
  EXPECT_EQ(policy.copy(scaled, picture()).target.scale(), Scale(2));
  EXPECT_EQ(policy.copy(picture(), scaled).target.scale(), Scale(2));
  EXPECT_EQ(policy.copy(scaled, picture({1, 1})).target.scale(), Scale(1));
  policy.copy(scaled, policy.create({.size = kScreen, .texels = Texels::Compressed}));
  EXPECT_EQ(size(scaled), kScreen);
}

TEST_F(Scaling, SurvivesOccasionalUploadsAndPicturesButNotAStream) {
  const TextureId id = picture();
  draw(id);
  for (int i = 0; i < 10; ++i, wait(30)) {
    for (const Touch how : {Touch::Upload, Touch::Upload, Touch::Upload, Touch::PictureReadback}) {
      EXPECT_TRUE(policy.touch(id, how).conversions.empty());
    }
  }
  for (int i = 0; i < 3; ++i, wait(2)) policy.touch(id, Touch::Upload);
  EXPECT_EQ(size(id), kScreen);
  EXPECT_EQ(cause(id), Cause::Uploads);
}

TEST_F(Scaling, IsForDataOnlyBesideAPicture) {
  for (const TextureInfo info : {TextureInfo{{1, 1}},
                                 {{256, 1}},
                                 {{32, 32}},
                                 {{1024, 32}},
                                 {.size = kScreen, .levels = 10},
                                 {.size = kScreen, .texels = Texels::Integer}}) {
    const TextureId data = policy.create(info);
    EXPECT_EQ(draw(data), Scale(1));
    EXPECT_EQ(cause(data), Cause::Data);
    EXPECT_EQ(draw(data, picture()), Scale(2));
    EXPECT_EQ(draw(data), Scale(2)) << "such as for a clear of its own";
    wait(kRecovery);
    EXPECT_EQ(draw(data), Scale(1));
  }
}

TEST_F(Scaling, ReturnsOnceTheCauseHasBeenGoneForAWhile) {
  const TextureId color = picture();
  const TextureId depth = picture();
  policy.touch(color, Touch::Readback);
  for (uint32_t frame = 0; frame < kRecovery; ++frame, wait(1)) EXPECT_EQ(draw(color, depth), Scale(1));
  EXPECT_EQ(draw(color, depth), Scale(2));
}

TEST_F(Scaling, DoesNotFlapUnderAPeriodicCause) {
  const TextureId id = picture();
  size_t late = 0;
  for (uint32_t frame = 0; frame < 5000; ++frame, wait(1)) {
    size_t conversions = run({{id}}).conversions.size();
    if (frame % 200 == 0) conversions += policy.touch(id, Touch::Readback).conversions.size();
    if (frame > 400) late += conversions;
  }
  EXPECT_EQ(late, 0U);
}

TEST_F(Scaling, DoesNotFlapForDataThatJoinsAPictureNowAndThen) {
  const TextureId data = policy.create({.size = kScreen, .texels = Texels::Integer});
  const TextureId color = picture();
  for (uint32_t frame = 0; frame < 1000; ++frame, wait(1)) {
    if (frame % 90 == 0) draw(data, color);
    ASSERT_TRUE(draw(data) == 2 || frame < 90) << frame;
  }
}

TEST_F(Scaling, DoesNotFlapBelowNativeUnderCopiesFromANativeTexture) {
  restart({}, 0.5);
  for (const bool sourceIsStreamed : {false, true}) {
    const TextureId source = picture();
    const TextureId id = picture();
    size_t late = 0;
    for (uint32_t frame = 0; frame < 2000; ++frame, wait(1)) {
      if (sourceIsStreamed) policy.touch(source, Touch::Upload);
      size_t conversions = policy.copy(source, id).conversions.size();
      conversions += run({{id}}).conversions.size();
      if (frame > 3) late += conversions;
    }
    EXPECT_EQ(late, 0U);
    EXPECT_EQ(cause(id), Cause::Uploads);
    wait(kRecovery);
    EXPECT_EQ(draw(id), Scale(0.5));
  }
}

TEST_F(Scaling, ReturnsBelowNativeForTexturesThatAreCopiedToEachOther) {
  restart({}, 0.5);
  const TextureId scene = picture();
  const TextureId history = picture();
  policy.touch(scene, Touch::Readback);
  for (uint32_t frame = 0; frame < 2 * kRecovery; ++frame, wait(1)) {
    policy.copy(history, scene);
    draw(scene);
    policy.copy(scene, history);
  }
  EXPECT_EQ(size(history), kScreen.scaled(0.5));
}

TEST_F(Scaling, LendsADepthBufferToANativePassAndTakesItBack) {
  const TextureId color = picture();
  const TextureId depth = picture();
  const TextureId blur = picture();
  for (int frame = 0; frame < 200; ++frame, wait(1)) {
    ASSERT_EQ(draw(depth), Scale(2));
    ASSERT_EQ(draw(color, depth), Scale(2));
    const Decision lending = run({{blur}, {depth, true}}, kCountingShader);
    ASSERT_EQ(lending.conversions.size(), 1U);
    ASSERT_TRUE(lending.conversions[0].temporary);
    ASSERT_TRUE(run({{blur}, {depth, true}}, kCountingShader, {depth}).conversions.empty());
    const Decision back = run({}, {}, {depth});
    ASSERT_EQ(back.conversions.size(), 1U);
    ASSERT_TRUE(back.conversions[0].unchanged);
  }
}

// A depth pre-pass at another scale than its scene would fail the scene's test for equal depth.
TEST_F(Scaling, LeavesASceneWithANativeDrawWhollyNativeUntilThatIsGone) {
  const TextureId color = picture();
  const TextureId depth = picture();
  const auto frame = [&](const Report& shader) {
    const size_t conversions = run({{depth}}).conversions.size() + run({{color}, {depth}}).conversions.size();
    const size_t all = conversions + run({{color}, {depth}}, shader).conversions.size();
    wait(1);
    return all;
  };
  frame(kCountingShader);
  for (int i = 0; i < 200; ++i) ASSERT_EQ(frame(kCountingShader), 0U);
  for (uint32_t i = 0; i < kRecovery; ++i) frame({});
  EXPECT_EQ(draw(color, depth), Scale(2));
}

TEST_F(Scaling, TakesTheHostsRuleAndOverrides) {
  restart({.eligibility = [](const TextureInfo& info) {
    return info.tag == 7 ? Eligibility::Never : Eligibility::Picture;
  }});
  EXPECT_EQ(draw(policy.create({.size = kScreen, .tag = 7})), Scale(1));
  EXPECT_EQ(draw(picture({4, 4})), Scale(2));

  const TextureId id = picture();
  ASSERT_TRUE(policy.overrideSize(id, {2561, 1079}));
  EXPECT_EQ(policy.touch(id, Touch::Readback).target.host, (Extent{2561, 1079}));
  EXPECT_EQ(cause(id), Cause::Override);
  policy.overrideScale(id, 3);
  EXPECT_EQ(draw(picture(), id), Scale(3));
  policy.overrideScale(id, {});
  EXPECT_EQ(read(id), Scale(1));
}

TEST_F(Scaling, ShrinksButNeverGrowsATextureThatIsOnlyRead) {
  const TextureId id = picture();
  draw(id);
  policy.setScale(4);
  EXPECT_EQ(read(id), Scale(2));
  policy.setScale(1);
  EXPECT_EQ(read(id), Scale(1));
}

TEST_F(Scaling, ReachesATextureThatWasReadAsNativeBefore) {
  const std::array ids{picture(), picture(), picture()};
  for (const TextureId id : ids) read(id);
  draw(ids[0]);
  policy.alias(ids[1], ids[0]);
  policy.overrideScale(ids[2], 3);
  EXPECT_EQ(read(ids[1]), Scale(2));
  EXPECT_EQ(read(ids[2]), Scale(3));
  policy.setScale(1);
  EXPECT_EQ(read(ids[0]), Scale(1));
}

TEST_F(Scaling, DecisionsHoldUntilSomethingChanges) {
  const TextureId id = picture();
  const std::vector<std::function<void()>> changes{[&] { policy.setScale(3); },
                                                   [&] { wait(1); },
                                                   [&] { policy.alias(id, picture()); },
                                                   [&] { run({{id}}, kCountingShader); },
                                                   [&] { policy.touch(id, Touch::Readback); },
                                                   [&] { policy.destroy(id); }};
  for (const auto& change : changes) {
    const Decision decision = run({{id}});
    read(picture());
    EXPECT_TRUE(policy.holds(decision));
    change();
    EXPECT_FALSE(policy.holds(decision));
  }
}

TEST_F(Scaling, RefusesBadArgumentsAndStaleIds) {
  for (const float scale : {0.24F, 16.1F, NAN}) EXPECT_FALSE(policy.setScale({2, scale}));
  for (const float scale : {kMinScale, kMaxScale, 2.F}) EXPECT_TRUE(policy.setScale({2, scale}));
  EXPECT_FALSE(picture({0, 5}));
  EXPECT_FALSE(policy.create({.size = {1U << 31, 1}, .levels = 33}));
  const TextureId old = picture();
  const TextureId view = policy.createView(old);
  EXPECT_FALSE(policy.createView(old, {.level = 1}));
  EXPECT_FALSE(policy.makeView(old, view));
  ASSERT_TRUE(policy.destroy(old));
  EXPECT_FALSE(policy.destroy({old.index, old.generation + 1})) << "one that was never given out";
  const TextureId successor = picture();
  EXPECT_FALSE(policy.destroy(old));
  EXPECT_FALSE(policy.state(view));
  EXPECT_EQ(draw(successor, old), Scale(1));
}

}  // namespace
}  // namespace renderscale::test
