// A frame that repeats stops converting, and a render pass can be decided as a whole.
#include <map>
#include <random>

#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

using Frames = PolicyFixture;

TEST_F(Frames, AGBufferWithANativeDrawInItsMidstSettlesAndRecovers) {
  for (const Texels texels : {Texels::Color, Texels::Integer}) {
    for (const bool withDepth : {false, true}) {
      const std::vector<Attachment> all{
          {picture()}, {depthBuffer()}, {policy.create({.size = kScreen, .texels = texels})}};
      const auto frame = [&] {
        run(all);
        run({all[0], withDepth ? all[1] : Attachment()}, kCountingShader);
        run(all);
      };
      EXPECT_EQ(lateConversions(frame), 0U);
      EXPECT_EQ(lateLoans, 0U);
      EXPECT_EQ(cause(all[0].texture), Cause::SharedPass);
      for (uint32_t i = 0; i < kRecovery; ++i, wait(1)) run(all);
      EXPECT_EQ(run(all).target.scale(), Scale(2));
    }
  }
}

TEST_F(Frames, ATargetThatJoinsANativeOneNowAndThenComesToStayNative) {
  for (const bool isReadBack : {false, true}) {
    const TextureId native = picture();
    const TextureId other = picture();
    for (uint32_t frame = 0; frame < 1500; ++frame, wait(1)) {
      isReadBack ? policy.touch(native, Touch::Readback) : run({{native}}, kCountingShader);
      if (frame % 90 == 0) draw(native, other);
      ASSERT_TRUE(draw(other) == 1 || frame < 180) << frame;
    }
  }
}

TEST_F(Frames, ANeighbourFollowsAnOverrideUntilTheHostTakesItBack) {
  const TextureId color = picture();
  const TextureId depth = depthBuffer();
  for (const float scale : {3.F, 1.F, 4.F}) {
    policy.overrideScale(color, scale);
    EXPECT_EQ(lateConversions([&] { ASSERT_EQ((draw(depth), draw(color, depth)), Scale(scale)); }), 0U);
  }
  policy.overrideScale(color, {});
  EXPECT_EQ(draw(depth), Scale(2));
}

/// Frames of random uses, among which a host follows the conversions and keeps the images that it is told to.
class RandomFrames : public PolicyFixture {
public:
  template <class Range>
  auto& any(Range& range) {
    return range[random() % std::size(range)];
  }

  void makeTextures() {
    constexpr std::array kKinds{Texels::Color, Texels::Color, Texels::Color, Texels::DepthStencil, Texels::Integer};
    constexpr std::array kSizes{kScreen, kScreen, kScreen, kScreen, Extent{320, 180}, Extent{161, 91}};
    for (TextureId& id : ids) id = policy.create({.size = any(kSizes), .texels = any(kKinds)});
    if (random() % 4 == 0) policy.alias(ids[0], ids[1]);
    for (const float scale : {1.F, 3.F, 4.F}) {
      if (random() % 8 == 0) policy.overrideScale(any(ids), scale);
    }
  }

  std::function<void()> randomUse() {
    const TextureId a = any(ids);
    const TextureId b = any(ids);
    const auto how = static_cast<Touch>(random() % 5);
    switch (random() % 12) {
      case 0: return [=, this] { follow(policy.copy(a, b), {b}); };
      case 1:
        return [=, this] {
          const Decision& decision = policy.touch(a, how);
          follow(decision, {how == Touch::Upload || how == Touch::GpuWrite ? a : TextureId()});
        };
      case 2: return [=, this] { follow(run({}, kKernel, {a, b}), {b}); };
      default: break;
    }
    std::vector<Attachment> targets{{a}};
    std::vector written{a};
    while (random() % 3 == 0) {
      targets.push_back({any(ids), random() % 2 == 0});
      if (!targets.back().readOnly) written.push_back(targets.back().texture);
    }
    return [=, this, &shader = any(kShaders)] { follow(run(targets, shader, {b}), written); };
  }

  void follow(const Decision& decision, const std::vector<TextureId>& written) {
    for (const Conversion& conversion : decision.conversions) {
      Image& image = images[conversion.texture.index];
      const bool returns = conversion.unchanged && image.kept == conversion.to;
      image.kept = conversion.temporary || image.kept == conversion.to ? conversion.from : Extent();
      image.isAsDrawn = returns && !image.isAsDrawn;
    }
    for (const TextureId id : written) {
      if (!id) continue;
      Image& image = images[id.index];
      // Loans may change a size between two writes, but every write must find the same.
      if (std::exchange(image.writtenAt, size(id)) != size(id)) ++rewrites;
      image.isAsDrawn = true;
    }
  }

  struct Image {
    Extent kept;
    Extent writtenAt;
    bool isAsDrawn = true;
  };
  const Report kKernel{.dispatch = Dispatch::Replicated,
                       .dispatchReason = Reason::Cooperation,
                       .textures = {{.binding = 0, .usage = Usage::Fetch}, {.binding = 1, .usage = Usage::Write}}};
  const std::array<Report, 10> kShaders{sampling(),
                                        sampling(),
                                        sampling(),
                                        sampling(),
                                        kCountingShader,
                                        sampling(Usage::Blur),
                                        sampling({Usage::Blur, Usage::OnlyBlur}),
                                        sampling({Usage::Blur, Usage::OnlyBlur}),
                                        sampling(Usage::NativeTexels),
                                        sampling(Usage::Lookup)};
  std::mt19937 random;
  std::array<TextureId, 8> ids{};
  std::map<uint32_t, Image> images;
  size_t rewrites = 0;
};

TEST_F(RandomFrames, StopConvertingAllButWhatIsLentAndPresentWhatWasDrawn) {
  constexpr std::array<Scale, 5> kScales{2, 2, 1.5, 2.5, 0.5};
  constexpr uint32_t kWait = 12;
  size_t scaled = 0;
  for (uint32_t seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    random.seed(seed);
    restart({.recoveryFrames = kWait}, any(kScales));
    images.clear();
    makeTextures();
    std::vector<std::function<void()>> uses(2 + random() % 9);
    for (auto& use : uses) use = randomUse();
    const TextureId screen = any(ids);
    const auto frame = [&] {
      for (const auto& use : uses) use();
      follow(policy.touch(screen, Touch::GpuRead), {});
    };
    for (uint32_t i = 0; i < 6 * kWait; ++i, wait(1)) frame();
    rewrites = 0;
    EXPECT_EQ(lateConversions(frame, 5 * kWait), 0U);
    EXPECT_EQ(rewrites, 0U);
    if (const Image& image = images[screen.index]; image.writtenAt != Extent()) {
      EXPECT_TRUE(image.isAsDrawn && size(screen) == image.writtenAt);
    }
    if (!policy.state(screen)->resolution.isNative()) ++scaled;
  }
  EXPECT_GT(scaled, 150U);
}

TEST_F(Frames, AWholePassIsDecidedForItsStrictestDraw) {
  const TextureId source = picture();
  const std::array bound{BoundTexture{source}};
  const Report plain = sampling();
  const Report byHand = sampling(Usage::NativeTexels);
  for (const Report* last : {&plain, &byHand, &kCountingShader}) {
    draw(source);
    const std::array targets{Attachment{picture()}};
    const std::array shaders{&plain, last};
    const std::array draws{Pass{targets, std::span(shaders).first(1), bound},
                           Pass{targets, std::span(shaders).last(1), bound}};
    const std::span decisions = policy.prepareAll(draws);
    ASSERT_EQ(decisions.size(), 2U);
    EXPECT_EQ(decisions[0].conversions.size(), last == &plain ? 1U : last == &byHand ? 2U : 0U);
    EXPECT_TRUE(decisions[1].conversions.empty());
    for (const Decision& decision : decisions) {
      EXPECT_EQ(decision.target.isNative(), last == &kCountingShader);
      EXPECT_EQ(decision.textures.at(0).isNative(), last == &byHand);
    }
  }
  EXPECT_TRUE(policy.prepareAll({}).empty());
}

TEST_F(Frames, AWholePassFitsItsFarthestViewportAndCanBeRefused) {
  restart({.maxSide = 4096}, 4);
  const std::array targets{Attachment{picture()}};
  const std::array draws{Pass{targets}, Pass{.attachments = targets, .exactViewport = {-4096, 0, 100, 100}}};
  EXPECT_EQ(policy.prepareAll(draws)[0].target.scale(), Scale(2));
  EXPECT_TRUE(policy.refuse());
  EXPECT_EQ(policy.prepareAll(draws)[0].target.scale(), Scale(1));
}

}  // namespace
}  // namespace renderscale::test
