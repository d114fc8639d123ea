// How long the policy remembers a cause.
#pragma once

#include <algorithm>
#include <cstdint>

namespace renderscale::policy {

using Frame = uint64_t;

/// Remembers a cause until it has been absent for a while.
///
/// If the cause returns soon after the lease has ended, the next lease is twice as long. Take a duration of 60 frames
/// and a readback in every 100th frame. The first lease ends after 60 frames, and the readback returns 40 frames later.
/// The second lease lasts 120 frames and so never ends, which stops the texture from switching between two scales.
struct Lease {
  static constexpr uint32_t kMaxDoublings = 4;

  Frame until = 0;
  uint32_t doublings = 0;

  [[nodiscard]] bool active(Frame now) const { return now < until; }
  /// Whether it ended so long ago that a return of its cause counts as a new one.
  [[nodiscard]] bool isForgotten(Frame now, Frame duration) const { return now >= until + (duration << kMaxDoublings); }
  void renew(Frame now, Frame duration) {
    if (until != 0 && !active(now)) doublings = isForgotten(now, duration) ? 0 : std::min(doublings + 1, kMaxDoublings);
    until = now + (duration << doublings);
  }
  /// Merges a lease that another family has handed on, and keeps the later end. If one of the two has ended and the
  /// other has not, the cause has returned for the holder of the first, which counts as a doubling.
  void join(Lease other, Frame now) {
    if (other.until > until) std::swap(*this, other);
    const bool hasReturned = active(now) && other.until != 0 && !other.active(now);
    doublings = std::max(doublings, std::min(other.doublings + (hasReturned ? 1 : 0), kMaxDoublings));
  }
};

/// Tells a steady event from an occasional one. It is steady once it has happened in kSteadyFrames frames, each at most
/// kLongestGap frames after the one before.
class Streak {
public:
  /// Notes that the event happened in this frame, and returns whether it is now steady.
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
