// The textures that must share one scale, and what the policy remembers about them.
#pragma once

#include <renderscale/policy.hpp>

namespace renderscale::policy {

using Frame = uint64_t;

/// Lasts until its cause has been gone for a while. It lasts longer each time that the cause returns soon after it
/// ended, so a periodic cause comes to hold it for good and nothing flaps.
struct Lease {
  static constexpr uint32_t kMaxDoublings = 4;

  Frame until = 0;
  uint32_t doublings = 0;

  [[nodiscard]] bool active(Frame now) const { return now < until; }
  void renew(Frame now, Frame duration) {
    if (until != 0 && !active(now)) {
      const bool soon = now - until < duration << kMaxDoublings;
      doublings = soon ? std::min(doublings + 1, kMaxDoublings) : 0;
    }
    until = now + (duration << doublings);
  }
};

/// Keeps a family native.
struct Ban : Lease {
  Cause cause = Cause::Shader;
  std::optional<Reason> shaderReason;
};

/// The scales that are possible, on both axes. They always include 1.
struct Limit {
  float low = kMinScale;
  float high = kMaxScale;
  Cause cause = Cause::Requested;
  Frame until = 0;

  [[nodiscard]] Scale apply(Scale scale) const {
    return {std::clamp(scale.x, low, high), std::clamp(scale.y, low, high)};
  }
  void tighten(const Limit& other) {
    if (other.low <= low && other.high >= high) return;
    *this = {std::max(low, other.low), std::min(high, other.high), other.cause, other.until};
  }
};

/// A texture, its views and its aliases.
struct Family {
  std::vector<uint32_t> images;  ///< the members that have storage, by TextureId::index
  std::vector<uint32_t> views;
  uint32_t pictures = 0;    ///< members that were created as an image with Eligibility::Picture
  uint32_t ineligible = 0;  ///< members with Eligibility::Never

  Scale scale;
  Cause cause = Cause::NotDrawn;
  std::optional<Scale> override;
  bool outdated = false;  ///< the settings or the members have changed since the scale was chosen
  bool written = true;    ///< since the last conversion of any of its images
  bool lent = false;      ///< it has left its own scale for one pass or transfer

  Ban gpuBan;
  Ban cpuBan;  ///< apart, because an override outranks it
  Frame lastUpload = 0;
  uint32_t uploadFrames = 0;  ///< in close succession

  Lease inNativePass;   ///< while it lasts, the family is no reason to scale a pass
  TextureId companion;  ///< a picture that it has shared a pass with
  Frame companionUntil = 0;
  Limit limit;  ///< that of a pass which it was in
  Lease outOfMemory;
};

}  // namespace renderscale::policy
