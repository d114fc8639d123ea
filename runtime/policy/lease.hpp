// How long the policy remembers a cause.
#pragma once

#include <algorithm>
#include <cstdint>

namespace renderscale::policy {

using Frame = uint64_t;

/// Lasts until its cause has been gone for a while. It lasts longer each time that the cause returns soon after it
/// ended, so a periodic cause comes to hold it for good and nothing flaps.
struct Lease {
  static constexpr uint32_t kMaxDoublings = 4;

  Frame until = 0;
  uint32_t doublings = 0;

  [[nodiscard]] bool active(Frame now) const { return now < until; }
  [[nodiscard]] bool isForgotten(Frame now, Frame duration) const { return now >= until + (duration << kMaxDoublings); }
  void renew(Frame now, Frame duration) {
    if (until != 0 && !active(now)) doublings = isForgotten(now, duration) ? 0 : std::min(doublings + 1, kMaxDoublings);
    until = now + (duration << doublings);
  }
  /// With a copy that was handed on. If only one has ended, the cause has returned for the holder of that one.
  void join(Lease other, Frame now) {
    if (other.until > until) std::swap(*this, other);
    const bool hasReturned = active(now) && other.until != 0 && !other.active(now);
    doublings = std::max(doublings, std::min(other.doublings + (hasReturned ? 1 : 0), kMaxDoublings));
  }
};

/// Counts frames in close succession, which tell what is steady from what is an occasion.
class Streak {
public:
  /// Whether it is steady, counting this frame.
  bool note(Frame now) {
    if (last_ != now) frames_ = now - last_ <= kLongestGap ? std::min(frames_ + 1, kSteadyFrames) : 1;
    last_ = now;
    return frames_ == kSteadyFrames;
  }

private:
  static constexpr uint32_t kSteadyFrames = 3;
  static constexpr Frame kLongestGap = 4;

  Frame last_ = 0;
  uint32_t frames_ = 0;
};

template <class AnyLease>
void keepLonger(AnyLease& lease, const AnyLease& other) {
  if (other.until > lease.until) lease = other;
}

}  // namespace renderscale::policy
