// Blurs, filters written by hand and lookups get native textures, and the scene keeps its scale.
#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

using Effects = PolicyFixture;

constexpr Extent kQuarter{160, 90};
const Report kPlain = sampling();
const Report kOnlyBlur = sampling({Usage::Blur, Usage::OnlyBlur});
const Report kSoftShadows = sampling(Usage::Blur);
const Report kHandFilter = sampling(Usage::NativeTexels);

TEST_F(Effects, ABlurGetsANativeTargetAndItsSourceKeepsItsScale) {
  const TextureId scene = picture();
  const TextureId blurred = picture();
  draw(scene);
  const Decision blur = run({{blurred}}, kOnlyBlur, {scene});
  EXPECT_TRUE(blur.conversions.empty() && blur.target.isNative());
  EXPECT_EQ(blur.textures[0].scale(), Scale(2));
  EXPECT_EQ(cause(blurred), Cause::Blur);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(run({{scene}}, kPlain, {picture(), blurred}).blurred, std::vector{1U});
  EXPECT_EQ(draw(blurred), Scale(2)) << "reused for a picture";
  EXPECT_TRUE(run({{scene}}, kPlain, {blurred}).blurred.empty());
  EXPECT_TRUE(run({{picture()}}, kOnlyBlur, {picture()}).target.isNative()) << "from a native source too";
}

TEST_F(Effects, APingPongChainSettlesWithNoConversions) {
  for (const Report& shrink : {kPlain, kOnlyBlur}) {
    const std::array ids{picture(), picture(kQuarter), picture(kQuarter), picture()};
    const auto frame = [&] {
      const auto [scene, a, b, screen] = ids;
      draw(scene);
      run({{a}}, shrink, {scene});
      ASSERT_TRUE(run({{b}}, kOnlyBlur, {a}).target.isNative());
      ASSERT_TRUE(run({{a}}, kOnlyBlur, {b}).target.isNative());
      ASSERT_EQ(run({{screen}}, kPlain, {a, scene}).textures[1].scale(), Scale(2));
      ASSERT_EQ(present(screen), Scale(2));
    };
    EXPECT_EQ(lateConversions(frame), 0U);
    EXPECT_EQ(lateLoans, 0U);
    EXPECT_EQ(cause(ids[1]), Cause::Blur);
  }
}

TEST_F(Effects, ClearingItsTargetsCostsAChainNoConversion) {
  const std::array ids{picture(), picture(), picture(), picture()};
  const auto clear = [&](TextureId id) {
    return policy.prepare({.attachments = std::array{Attachment{id}}, .clears = true}).target.scale();
  };
  const auto frame = [&] {
    const auto [scene, a, b, screen] = ids;
    draw(scene);
    for (const auto& [to, from] : {std::pair(a, scene), {b, a}}) {
      clear(to);
      ASSERT_TRUE(run({{to}}, kOnlyBlur, {from}).target.isNative());
    }
    run({{screen}}, kPlain, {b, scene});
  };
  EXPECT_EQ(lateConversions(frame), 0U);
  EXPECT_EQ(lateLoans, 0U);

  clear(ids[2]);
  read(ids[2]);
  EXPECT_EQ(clear(ids[2]), Scale(2)) << "what seemed to be a clear is shown";
}

TEST_F(Effects, CopiesThatOnlyBlursReadSettleWithNoLoans) {
  const TextureId scene = picture();
  const std::array levels{picture(), picture({320, 180}), picture(kQuarter)};
  const std::array spares{picture(), picture({320, 180}), picture(kQuarter)};
  const auto frame = [&] {
    draw(scene);
    run({{levels[0]}}, kPlain, {scene});
    policy.copy(levels[0], levels[1]);
    policy.copy(levels[1], levels[2]);
    for (size_t i = 0; i < levels.size(); ++i) {
      run({{spares[i]}}, kOnlyBlur, {levels[i]});
      run({{levels[i]}}, kOnlyBlur, {spares[i]});
    }
    ASSERT_EQ(run({{scene}}, kPlain, {levels.begin(), levels.end()}).target.scale(), Scale(2));
  };
  EXPECT_EQ(lateConversions(frame), 0U);
  EXPECT_EQ(lateLoans, 0U);
}

TEST_F(Effects, AChainThatShrinksAndGrowsAgainSettles) {
  const TextureId scene = picture();
  const TextureId half = picture({320, 180});
  const TextureId quarter = picture(kQuarter);
  const auto frame = [&] {
    draw(scene);
    for (const auto& [to, from] : {std::pair(half, scene), {quarter, half}, {half, quarter}, {scene, half}})
      run({{to}}, kOnlyBlur, {from});
    ASSERT_EQ(present(scene), Scale(2));
  };
  EXPECT_EQ(lateConversions(frame), 0U);
  EXPECT_EQ(lateLoans, 0U);
}

TEST_F(Effects, ATargetWhoseDetailIsSeenOrThatIsLargerStaysScaledAndBorrowsItsSource) {
  const std::vector<std::function<TextureId()>> targets{[&] {
                                                          return picture({1280, 720});
                                                        },
                                                        [&] {
                                                          const TextureId id = picture();
                                                          draw(id, depthBuffer());
                                                          return id;
                                                        },
                                                        [&] {
                                                          const TextureId id = picture();
                                                          draw(id);  // the blur is blended over it
                                                          return id;
                                                        },
                                                        [&] {
                                                          const TextureId id = picture();
                                                          draw(id);
                                                          policy.copy(id, picture());
                                                          return id;
                                                        },
                                                        [&] {
                                                          const TextureId id = picture();
                                                          run({{id}}, kOnlyBlur, {picture()});
                                                          draw(id);  // a menu over the blur
                                                          run({{picture()}}, kHandFilter, {id});
                                                          return id;
                                                        }};
  for (const auto& makeTarget : targets) {
    SCOPED_TRACE(&makeTarget - targets.data());
    const TextureId target = makeTarget();
    const TextureId source = picture();
    draw(source);
    const Decision blur = run({{target}}, kOnlyBlur, {source});
    EXPECT_EQ(blur.target.scale(), Scale(2));
    ASSERT_TRUE(blur.textures[0].isNative());
    EXPECT_TRUE(blur.conversions.back().temporary);
    const Decision back = policy.touch(source, Touch::GpuRead);
    EXPECT_EQ(back.target.scale(), Scale(2));
    EXPECT_TRUE(back.conversions.at(0).unchanged);
  }
}

TEST_F(Effects, ASourceThatNothingElseSeesStaysNativeUntilSomethingDoes) {
  for (const auto& [shader, why] : {std::pair(kSoftShadows, Cause::Blur), {kHandFilter, Cause::NativeTexels}}) {
    const TextureId shadows = depthBuffer({512, 512});
    const TextureId scene = picture();
    const auto frame = [&, &reader = shader] {
      draw(shadows);
      const Decision lit = run({{scene}}, reader, {shadows});
      ASSERT_TRUE(lit.textures[0].isNative() && !lit.target.isNative());
    };
    EXPECT_EQ(lateConversions(frame), 0U);
    EXPECT_EQ(lateLoans, 0U);
    EXPECT_EQ(cause(shadows), why);
    read(shadows);
    EXPECT_EQ(draw(shadows), Scale(2));
    for (uint32_t i = 0; i < kRecovery; ++i, wait(1)) frame();
    EXPECT_EQ(draw(shadows), Scale(1));
  }
}

TEST_F(Effects, TheSceneIsOnlyLentFromTheFirstFrameOn) {
  const std::array ids{picture(), depthBuffer(), picture(), picture()};
  const auto frame = [&] {
    const auto [color, depth, flat, screen] = ids;
    ASSERT_EQ(draw(depth), Scale(2));
    ASSERT_EQ(draw(color, depth), Scale(2));
    ASSERT_EQ(draw(flat), Scale(2));
    for (const TextureId id : {color, depth, flat})
      ASSERT_TRUE(run({{screen}}, kHandFilter, {id}).textures[0].isNative());
    ASSERT_EQ(present(flat), Scale(2));
  };
  EXPECT_EQ(lateConversions(frame, 10), 0U);
  EXPECT_EQ(lateLoans, 10U * 6);
}

TEST_F(Effects, ARunOfDrawsOnOneTargetGetsEachItsOwnKindOfRead) {
  const TextureId shadows = depthBuffer();
  const TextureId scene = picture();
  draw(shadows);
  for (const Report* shader : {&kPlain, &kSoftShadows, &kPlain, &kHandFilter, &kPlain}) {
    for (int i = 0; i < 4; ++i) {
      const Decision decision = run({{scene}}, *shader, {shadows});
      EXPECT_EQ(decision.textures[0].isNative(), shader != &kPlain);
      EXPECT_TRUE(i == 0 || decision.conversions.empty());
    }
  }
}

TEST_F(Effects, AShadowMapThatOnlySomeMaterialsFilterIsNotLentToEachOfThem) {
  const TextureId shadows = depthBuffer();
  const TextureId scene = picture();
  const auto frame = [&] {
    draw(shadows);
    for (int i = 0; i < 100; ++i) {
      ASSERT_TRUE(run({{scene}}, kSoftShadows, {shadows}).textures[0].isNative());
      ASSERT_EQ(run({{scene}}, kPlain, {shadows}).textures[0].isNative(), i >= 4);
    }
  };
  EXPECT_EQ(lateConversions(frame, 1), 0U);
  EXPECT_EQ(lateLoans, 10U);
}

TEST_F(Effects, ABlurThatTakesTheSceneToTheScreenKeepsItsDetailOnceThatIsKnown) {
  for (const bool hasMenu : {false, true}) {
    const TextureId scene = picture();
    const TextureId screen = picture();
    for (int frame = 0; frame < 100; ++frame, wait(1)) {
      draw(scene);
      const Decision decision = run({{screen}}, kOnlyBlur, {scene});
      ASSERT_EQ(decision.target.isNative(), frame == 0);
      ASSERT_FALSE(decision.textures[0].isNative());
      if (hasMenu) draw(screen);
      present(screen);
    }
  }
}

TEST_F(Effects, ABackBufferThatIsCopiedToTheScreenIsTheScreenToo) {
  const TextureId scene = picture();
  const TextureId back = picture();
  const TextureId screen = picture();
  for (int frame = 0; frame < 100; ++frame, wait(1)) {
    draw(scene);
    ASSERT_EQ(run({{back}}, kOnlyBlur, {scene}).target.isNative(), frame < 2);
    policy.copy(back, screen);
    ASSERT_EQ(present(screen), Scale(frame < 2 ? 1 : 2));
  }
}

TEST_F(Effects, AShadowFilterAloneIsNoReasonForANativeTarget) {
  const TextureId shadows = depthBuffer({1024, 1024});
  draw(shadows);
  const Decision decision = run({{picture()}}, kOnlyBlur, {shadows});
  EXPECT_TRUE(decision.textures[0].isNative() && !decision.target.isNative());
  EXPECT_FALSE(decision.conversions.back().filtered);
}

TEST_F(Effects, ASourceIsLeftAloneIfThePassWritesOrShowsIt) {
  const TextureId levels = policy.create({.size = kScreen, .levels = 2});
  draw(levels);
  EXPECT_TRUE(run({{policy.createView(levels, {.level = 1})}}, kOnlyBlur, {levels}).conversions.empty());
  EXPECT_EQ(run({{picture()}}, kSoftShadows, {levels, levels}).textures[1].scale(), Scale(2));
}

TEST_F(Effects, ALookupMakesDataNativeWithoutAConversionButNoDepthBufferOrScene) {
  const std::array ids{picture(), depthBuffer(), picture()};
  for (const TextureId id : ids) {
    draw(id);
    if (id == ids[2]) present(id);
    EXPECT_TRUE(run({}, sampling(Usage::Lookup), {id}).conversions.empty());
    EXPECT_EQ(draw(id), Scale(id == ids[0] ? 1 : 2));
  }
  EXPECT_EQ(cause(ids[0]), Cause::Data);
}

TEST_F(Effects, GiveWayToAnOverrideAndToTheSwitch) {
  for (const bool isSwitchedOff : {false, true}) {
    restart({.mendsEffects = !isSwitchedOff});
    const TextureId source = picture();
    const TextureId target = picture();
    for (const TextureId id : {source, target})
      policy.overrideScale(id, isSwitchedOff ? std::nullopt : std::optional(2));
    for (int frame = 0; frame < 3; ++frame, wait(1)) {
      draw(source);
      for (const Report& shader : {kOnlyBlur, kHandFilter}) {
        const Decision decision = run({{target}}, shader, {source});
        EXPECT_FALSE(decision.target.isNative() || decision.textures[0].isNative());
      }
    }
  }
}

TEST_F(Effects, ABlurNeedsNothingBelowNativeScale) {
  restart({}, 0.5);
  const TextureId source = picture();
  draw(source);
  const Decision decision = run({{picture()}}, kOnlyBlur, {source});
  EXPECT_EQ(decision.target.scale(), Scale(0.5));
  EXPECT_EQ(decision.textures[0].scale(), Scale(0.5));
}

TEST_F(Effects, AnUnnormalizedSamplerGetsNativeTexelsUnlessTheShaderWasPatchedForIt) {
  restart({.mendsEffects = false});
  const TextureId source = picture();
  policy.overrideScale(source, 2);
  const Attachment other{picture()};
  const auto scaleFor = [&](Attachment target, const Report& shader, bool unnormalized) {
    const BoundTexture bound{.texture = source, .unnormalized = unnormalized};
    return policy.prepare({{&target, 1}, std::array{&shader}, {&bound, 1}}).textures[0].scale();
  };
  for (int i = 0; i < 3; ++i) EXPECT_EQ(scaleFor(other, kPlain, false), Scale(2));
  EXPECT_EQ(scaleFor(other, kPlain, true), Scale(1));
  EXPECT_EQ(scaleFor(other, sampling(Usage::Unnormalized), true), Scale(2));
  EXPECT_EQ(scaleFor({source}, kPlain, true), Scale(1)) << "a target can't be lent, so its pass is native";
}

TEST_F(Effects, AReplicatedKernelThatReadsWhatItWritesThroughAnotherBindingIsNative) {
  const auto scaleOf = [&](Dispatch rule, uint32_t level) {
    const Report kernel{.dispatch = rule,
                        .dispatchReason = Reason::Cooperation,
                        .textures = {{.binding = 0, .usage = Usage::Fetch}, {.binding = 1, .usage = Usage::Write}}};
    const TextureId id = policy.create({.size = kScreen, .levels = 2});
    draw(id);
    const std::array bound{BoundTexture{id}, BoundTexture{policy.createView(id, {level}), 0, 1}};
    return policy.prepare({.shaders = std::array{&kernel}, .textures = bound}).target.scale();
  };
  EXPECT_EQ(scaleOf(Dispatch::Replicated, 0), Scale(1));
  EXPECT_EQ(scaleOf(Dispatch::Replicated, 1), Scale(2));
  EXPECT_EQ(scaleOf(Dispatch::Scaled, 0), Scale(2));
}

}  // namespace
}  // namespace renderscale::test
