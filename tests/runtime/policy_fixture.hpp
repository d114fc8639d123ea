// A policy at scale 2, and short ways to use it.
#pragma once

#include <gtest/gtest.h>

#include "printers.hpp"

namespace renderscale::test {

inline constexpr Extent kScreen{640, 360};
inline const uint32_t kRecovery = PolicyOptions().recoveryFrames;
inline const Report kCountingShader{.reason = Reason::Atomics};

/// Samples binding 0 in this way.
inline Report sampling(Flags<Usage> how = {}) { return {.textures = {{.usage = how | Usage::Sample}}}; }

class PolicyFixture : public testing::Test {
public:
  PolicyFixture() { restart({}); }

  void restart(PolicyOptions options, Scale scale = 2) {
    policy = Policy(std::move(options));
    policy.setScale(scale);
  }
  TextureId picture(Extent size = kScreen) { return policy.create({size}); }
  TextureId depthBuffer(Extent size = kScreen) { return policy.create({.size = size, .texels = Texels::DepthStencil}); }

  /// The textures are at bindings 0, 1 and so on.
  Decision run(const std::vector<Attachment>& attachments, const Report& shader = {},
               const std::vector<TextureId>& textures = {}) {
    std::vector<BoundTexture> bound;
    for (const TextureId id : textures) bound.push_back({id, 0, static_cast<uint32_t>(bound.size())});
    return policy.prepare({attachments, std::array{&shader}, bound});
  }
  Scale draw(TextureId a, TextureId b = {}) { return run({{a}, {b}}).target.scale(); }
  Scale read(TextureId id) { return run({}, {}, {id}).textures[0].scale(); }
  Scale present(TextureId id) { return policy.touch(id, Touch::GpuRead).target.scale(); }
  /// Plays a frame until it must have settled, and counts the conversions of as many more. Loans are not counted.
  uint64_t lateConversions(const std::function<void()>& frame, uint32_t frames = 3 * kRecovery) {
    for (uint32_t i = 0; i < 5; ++i, wait(1)) frame();
    const Statistics before = policy.statistics();
    for (uint32_t i = 0; i < frames; ++i, wait(1)) frame();
    lateLoans = policy.statistics().loans - before.loans;
    return policy.statistics().conversions - before.conversions - lateLoans;
  }
  void wait(uint32_t frames) {
    while (frames-- > 0) policy.endFrame();
  }

  [[nodiscard]] Cause cause(TextureId id) const { return policy.state(id).value().cause; }
  [[nodiscard]] Extent size(TextureId id) const { return policy.state(id).value().resolution.host; }

  Policy policy;
  uint64_t lateLoans = 0;
};

}  // namespace renderscale::test
