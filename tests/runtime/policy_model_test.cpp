// Plays random events, and checks what the policy promises whatever they are.
#include <map>
#include <random>

#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

const std::array kShaders{Report{}, Report{}, Report{.reason = Reason::Atomics},
                          Report{.textures = {{.binding = 0, .reason = Reason::ImageAtomics}}},
                          Report{.dispatch = Dispatch::Scaled,
                                 .dispatchReason = Reason::OwnPosition,
                                 .textures = {{.binding = 1, .usage = Usage::Write}}}};
const std::array kInfos{TextureInfo{kScreen},     TextureInfo{kScreen},  TextureInfo{.size = {100, 60}, .levels = 7},
                        TextureInfo{{1500, 900}}, TextureInfo{{16, 16}}, TextureInfo{{75, 45}}};
constexpr std::array<Scale, 10> kScales{2, 4, 1, 0.5, 1.3F, {0.25, 3}, 4.F / 3, 2.F / 3, 2.4F, {2, 1.5}};
constexpr uint32_t kMaxSide = 4096;

class PolicyModel : public PolicyFixture {
public:
  template <class Range>
  auto& any(Range& range) {
    return range[random() % std::size(range)];
  }

  /// Follows the conversions as a host would, which now and then has no memory for them.
  template <class Use>
  Decision apply(Use use) {
    Decision decision = use();
    while (!decision.conversions.empty() && random() % 8 == 0) {
      policy.refuse();
      decision = use();
    }
    for (const Conversion& conversion : decision.conversions) {
      EXPECT_EQ(std::exchange(sizes.at(conversion.texture.index), conversion.to), conversion.from);
    }
    return decision;
  }

  void replace(TextureId& id) {
    if (policy.destroy(id)) sizes.erase(id.index);
    const TextureInfo& info = any(kInfos);
    id = policy.create(info);
    sizes[id.index] = info.size;
  }

  void pass() {
    const Report& shader = any(kShaders);
    std::vector<Attachment> targets{{any(ids)}, {any(ids), random() % 2 == 0}};
    if (shader.dispatchReason) targets.clear();
    const std::vector inputs{any(ids), any(ids)};
    lastPass = [=, this, &shader] { return run(targets, shader, inputs); };
    lastDecision = apply(lastPass);
    for (const Attachment& target : targets) {
      EXPECT_EQ(policy.state(target.texture)->scale, policy.state(targets[0].texture)->scale);
      EXPECT_EQ(policy.state(target.texture)->resolution.scale(), lastDecision.target.scale());
    }
    if (shader.reason) {
      EXPECT_TRUE(lastDecision.target.isNative());
    }
    for (size_t i = 0; i < inputs.size(); ++i) EXPECT_EQ(lastDecision.textures[i].host, size(inputs[i]));
  }

  void step() {
    const TextureId a = any(ids);
    const TextureId b = any(ids);
    const auto how = static_cast<Touch>(random() % 5);
    switch (random() % 24) {
      case 0: return replace(any(ids));
      case 1: policy.setScale(any(kScales)); return;
      case 2: policy.overrideScale(a, random() % 4 == 0 ? std::optional(any(kScales)) : std::nullopt); return;
      case 3: policy.alias(a, random() % 4 == 0 ? b : a); return;
      case 4: apply([&] { return policy.copy(a, b); }); return;
      case 5: apply([&] { return policy.touch(a, how); }); return;
      default: return random() % 3 == 0 ? wait(1) : pass();
    }
  }

  std::mt19937 random;
  std::array<TextureId, 12> ids{};
  std::map<uint32_t, Extent> sizes;
  std::function<Decision()> lastPass;
  Decision lastDecision;
};

TEST_F(PolicyModel, SettlesAnyRepeatedFrameAndLeavesItsSceneScaled) {
  constexpr std::array<Extent, 7> kSizes{
      {{1920, 1080}, {1920, 1088}, {960, 540}, {480, 270}, {240, 135}, {1280, 720}, {161, 91}}};
  constexpr std::array<Scale, 8> kAbove{4.F / 3, 7.F / 3, 1.3F, 1.5, 2, 2.5, {2, 1.5}, {1.5, 2.4F}};
  constexpr std::array kSides{3000U, 4096U, 16384U};
  for (int i = 0; i < 300 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    restart({.maxSide = any(kSides), .recoveryFrames = 2}, any(kAbove));
    const std::array scene{picture(kSizes[0]), picture(kSizes[0])};
    std::array<std::pair<TextureId, uint64_t>, 3> effects;
    for (auto& effect : effects) effect = {picture(any(kSizes)), 1 + random() % 5};
    Scale last;
    for (uint32_t frame = 0; frame < 400; ++frame, wait(1)) {
      const Scale scale = draw(scene[0], scene[1]);
      ASSERT_GT(std::min(scale.x, scale.y), 1);
      ASSERT_TRUE(std::exchange(last, scale) == scale || frame < 200) << frame;
      for (const auto& [target, period] : effects) {
        if (frame % period != 0) continue;
        run({{target}, {scene[1], true}});
        ASSERT_EQ(policy.state(target)->resolution.scale(), policy.state(scene[1])->resolution.scale());
      }
    }
  }
}

TEST_F(PolicyModel, KeepsItsPromisesUnderRandomEvents) {
  restart({.maxSide = kMaxSide, .memoryBudget = 60'000'000, .recoveryFrames = 2});
  for (TextureId& id : ids) replace(id);
  int held = 0;
  for (int i = 0; i < 200000 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    step();
    for (const TextureId id : ids) {
      EXPECT_EQ(size(id), sizes.at(id.index));
      EXPECT_LE(size(id).width, kMaxSide);
    }
    if (!policy.holds(lastDecision)) continue;
    ++held;
    const Decision again = lastPass();
    EXPECT_TRUE(again.conversions.empty() && again.target == lastDecision.target &&
                again.textures == lastDecision.textures);
  }
  EXPECT_GT(held, 10000);
  for (const TextureId id : ids) policy.destroy(id);
  EXPECT_EQ(policy.addedBytes(), 0U);
}

}  // namespace
}  // namespace renderscale::test
