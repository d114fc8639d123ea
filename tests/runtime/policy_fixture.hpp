// A policy at scale 2, and short ways to use it.
#pragma once

#include <gtest/gtest.h>

#include "printers.hpp"

namespace renderscale::test {

inline constexpr Extent kScreen{640, 360};
inline const uint32_t kRecovery = PolicyOptions().recoveryFrames;

class PolicyFixture : public testing::Test {
public:
  PolicyFixture() { restart({}); }

  void restart(PolicyOptions options, Scale scale = 2) {
    policy = Policy(std::move(options));
    policy.setScale(scale);
  }
  TextureId picture(Extent size = kScreen) { return policy.create({size}); }

  /// The textures are at bindings 0, 1 and so on.
  Decision run(const std::vector<Attachment>& attachments, const Report& shader = {},
               const std::vector<TextureId>& textures = {}) {
    std::vector<BoundTexture> bound;
    for (const TextureId id : textures) bound.push_back({id, 0, static_cast<uint32_t>(bound.size())});
    return policy.prepare({attachments, std::array{&shader}, bound});
  }
  Scale draw(TextureId a, TextureId b = {}) { return run({{a}, {b}}).target.scale(); }
  Scale read(TextureId id) { return run({}, {}, {id}).textures[0].scale(); }
  void wait(uint32_t frames) {
    while (frames-- > 0) policy.endFrame();
  }

  [[nodiscard]] Cause cause(TextureId id) const { return policy.state(id).value().cause; }
  [[nodiscard]] Extent size(TextureId id) const { return policy.state(id).value().resolution.host; }

  Policy policy;
};

}  // namespace renderscale::test
