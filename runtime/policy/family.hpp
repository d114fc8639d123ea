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

/// One condition on a scale.
struct Bound {
  float value = 0;
  Cause cause = Cause::Requested;
  Frame until = 0;
};

/// The scales that are possible, on both axes. They always include 1.
struct Limit {
  Bound low{kMinScale};
  Bound high{kMaxScale};
  Bound step;  ///< a power of two up to 1, of which the scale is a multiple; 0 for any scale

  /// Moves a scale towards native until it is possible.
  [[nodiscard]] Scale apply(Scale scale) const { return {toStep(inRange(scale.x)), toStep(inRange(scale.y))}; }
  /// For a scale that apply() changes.
  [[nodiscard]] Cause causeFor(Scale scale) const {
    if (apply(scale) != Scale(inRange(scale.x), inRange(scale.y))) return step.cause;
    return std::max(scale.x, scale.y) > high.value ? high.cause : low.cause;
  }
  /// By those of the other's bounds that haven't ended.
  void tighten(const Limit& other, Frame now) {
    if (now < other.low.until && other.low.value > low.value) low = other.low;
    if (now < other.high.until && other.high.value < high.value) high = other.high;
    if (now < other.step.until && other.step.value > step.value) step = other.step;
  }

private:
  [[nodiscard]] float inRange(float scale) const { return std::clamp(scale, low.value, high.value); }
  [[nodiscard]] float toStep(float scale) const {
    if (step.value == 0) return scale;
    return (scale > 1 ? std::floor(scale / step.value) : std::ceil(scale / step.value)) * step.value;
  }
};

/// A texture, its views and its aliases.
struct Family {
  std::vector<uint32_t> images;  ///< the members that have storage, by TextureId::index
  uint32_t pictures = 0;         ///< members that were created as an image with Eligibility::Picture
  uint32_t ineligible = 0;       ///< members with Eligibility::Never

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
  uint64_t placement = 0;  ///< the number of the last pass that had it as a target
};

}  // namespace renderscale::policy
