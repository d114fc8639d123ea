// The record of recent frames, and of how far each has come.
#pragma once

#include <array>
#include <optional>

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// When a frame was meant to start, and the refresh at which it was meant to be shown.
struct Aim {
  Time start;
  Time refresh;
};

struct Frame : FrameTimings {
  static constexpr size_t kMostParts = 15;

  std::optional<Aim> aim{};
  Time holdUntil = kLongAgo;  ///< its present is held until then, or it would be shown too early
  Time letGo = kLongAgo;      ///< when that hold ended

  std::array<Time, kMostParts> parts{};  ///< the time at which each part was submitted, except the last
  uint8_t partsSubmitted = 0;
  uint8_t partsFinished = 0;
  /// If the GPU had begun the frame before this, it would have had to wait for a later part.
  Time gpuNeeded = kLongAgo;

  bool skipped = false;
  bool byTimer = false;                 ///< it was begun by a guest's vsync timer, so it may well draw nothing
  Duration patience = kDisplayTimeout;  ///< how long the pacer waits for its submission

  [[nodiscard]] const FrameTimings& timings() const { return *this; }
  /// When the frame became available to the display. The GPU must have finished it.
  [[nodiscard]] Time ready() const { return std::max(*gpuFinished, letGo); }
  /// How long before the frame's last submission the GPU could have begun it. The GPU must have finished it.
  [[nodiscard]] Duration overlap() const { return std::clamp(*submitted - gpuNeeded, 0ns, cpu); }
};

/// Frames are submitted, finished and shown in order. So for each of these stages, the log needs only the id of the
/// last frame that has passed it.
class FrameLog {
public:
  Frame& add();
  // These three return the frame, or null if the frame is unknown or the event is already known.
  Frame* submit(FrameId id, Time time);
  Frame* finish(FrameId id, Time time);
  Frame* show(FrameId id, Time time);
  /// Returns whether the part was noted.
  bool submitPart(FrameId id, Time time);
  void finishPart(FrameId id, Time time);
  void skip(FrameId id);
  /// Says that no submitted frame up to this one will be reported as shown.
  void discard(FrameId id) { shown_ = std::max(shown_, std::min(id, submitted_)); }

  [[nodiscard]] Frame* find(FrameId id) { return holds(id) ? &frames_[id % kFrameHistory] : nullptr; }
  [[nodiscard]] const Frame& operator[](FrameId id) const { return frames_[id % kFrameHistory]; }
  [[nodiscard]] FrameId oldest() const { return newest_ < kFrameHistory ? 1 : newest_ - kFrameHistory + 1; }
  [[nodiscard]] FrameId newest() const { return newest_; }
  [[nodiscard]] FrameId firstUnfinished() const { return std::max(finished_ + 1, oldest()); }
  [[nodiscard]] FrameId firstUnshown() const { return std::max(shown_ + 1, oldest()); }
  [[nodiscard]] Time lastFinishTime() const { return finishTime_; }
  [[nodiscard]] Time lastShowTime() const { return showTime_; }

  /// A frame is "real" if it has been submitted, or is expected to be. A guest that is loading, or that draws at every
  /// second vsync, begins frames that it never submits, and the pacer must not wait for those.
  [[nodiscard]] bool isReal(FrameId id, Time now) const;
  /// Counts back `count` real frames from `id`. Returns 0 if there are not that many.
  [[nodiscard]] FrameId realBefore(FrameId id, uint32_t count, Time now) const;

  /// How many of the latest frames the guest will submit only after another vsync. Waiting for those before the next
  /// vsync would be a deadlock.
  [[nodiscard]] uint32_t awaitingVsync() const;
  /// Whether a timer began the last frame, and the guest has submitted nothing since.
  [[nodiscard]] bool guestIsSilent() const { return (*this)[newest_].byTimer && newest_ > submitted_; }

  /// When a wait for this frame times out, if no further event comes. It is kLongAgo if there is nothing to wait for.
  [[nodiscard]] Time gpuDeadline(FrameId id) const;
  [[nodiscard]] Time displayDeadline(FrameId id) const;
  /// When every wait times out if no further event comes, whatever the predictions say.
  [[nodiscard]] Time lastDeadline() const;

private:
  [[nodiscard]] bool holds(FrameId id) const { return id >= oldest() && id <= newest_; }
  [[nodiscard]] bool isOpen(FrameId id) const { return holds(id) && id > submitted_ && !(*this)[id].skipped; }
  [[nodiscard]] bool submitsEveryFrame(Time now) const;
  /// Adds to the frame's GPU time the work that was submitted and finished at these times. If that work belongs to
  /// `sharing` frames, this one gets an equal share.
  void addGpuTime(Frame& frame, Time submitted, Time finished, int64_t sharing = 1);

  std::array<Frame, kFrameHistory> frames_{};
  FrameId newest_ = 0;
  FrameId submitted_ = 0;
  FrameId finished_ = 0;
  FrameId shown_ = 0;
  FrameId lastPassedOver_ = 0;
  FrameId vsyncsToSubmit_ = 0;
  Time submitTime_ = kLongAgo;
  Time finishTime_ = kLongAgo;
  Time gpuFreeTime_ = kLongAgo;  ///< like finishTime_, but parts count too
  Time showTime_ = kLongAgo;
};

}  // namespace renderscale::pacing
