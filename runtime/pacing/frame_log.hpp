// The record of recent frames, and of how far each has come.
#pragma once

#include <array>
#include <optional>

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// The refresh that a frame was started for.
struct Aim {
  Time start;
  Time refresh;
};

struct Frame : FrameTimings {
  static constexpr size_t kMostParts = 15;

  std::optional<Aim> aim{};
  Time holdUntil = kLongAgo;  ///< presented sooner, it would be shown too early
  Time letGo = kLongAgo;      ///< when that hold ended

  std::array<Time, kMostParts> parts{};  ///< when each was submitted, but for the last
  uint8_t partsSubmitted = 0;
  uint8_t partsFinished = 0;
  Time gpuNeeded = kLongAgo;  ///< a GPU that began the frame any sooner would have had to wait for a part

  bool skipped = false;
  bool byTimer = false;                 ///< begun by a guest's vsync timer, so it may well draw nothing
  Duration patience = kDisplayTimeout;  ///< how long its submission is waited for

  [[nodiscard]] const FrameTimings& timings() const { return *this; }
  /// When the display could have it. It must be finished.
  [[nodiscard]] Time ready() const { return std::max(*gpuFinished, letGo); }
  /// How long before its last submission the GPU could have begun it. It must be finished.
  [[nodiscard]] Duration overlap() const { return std::clamp(*submitted - gpuNeeded, 0ns, cpu); }
};

/// Frames pass each stage in order, so a stage is one id: that of the last frame to have passed it.
class FrameLog {
public:
  Frame& add();
  // These three return the frame, or null if the event is no news.
  Frame* submit(FrameId id, Time time);
  Frame* finish(FrameId id, Time time);
  Frame* show(FrameId id, Time time);
  /// Returns whether the part was noted.
  bool submitPart(FrameId id, Time time);
  void finishPart(FrameId id, Time time);
  void skip(FrameId id);
  /// No frame submitted so far, up to this one, will be reported shown.
  void discard(FrameId id) { shown_ = std::max(shown_, std::min(id, submitted_)); }

  [[nodiscard]] Frame* find(FrameId id) { return holds(id) ? &frames_[id % kFrameHistory] : nullptr; }
  [[nodiscard]] const Frame& operator[](FrameId id) const { return frames_[id % kFrameHistory]; }
  [[nodiscard]] FrameId oldest() const { return newest_ < kFrameHistory ? 1 : newest_ - kFrameHistory + 1; }
  [[nodiscard]] FrameId newest() const { return newest_; }
  [[nodiscard]] FrameId firstUnfinished() const { return std::max(finished_ + 1, oldest()); }
  [[nodiscard]] FrameId firstUnshown() const { return std::max(shown_ + 1, oldest()); }
  [[nodiscard]] Time lastFinishTime() const { return finishTime_; }
  [[nodiscard]] Time lastShowTime() const { return showTime_; }

  /// Whether the frame has reached the GPU or is going to. A guest that is loading, or draws at every second vsync,
  /// begins frames that never do, and must not be made to wait for them.
  [[nodiscard]] bool isReal(FrameId id, Time now) const;
  /// The real frame that lies `count` of them before `id`, or 0.
  [[nodiscard]] FrameId realBefore(FrameId id, uint32_t count, Time now) const;

  /// How many of the latest frames can't be waited for, because the guest submits them only after another vsync.
  [[nodiscard]] uint32_t awaitingVsync() const;
  /// Whether a timer began the last frame, and the guest has drawn nothing since.
  [[nodiscard]] bool guestIsSilent() const { return (*this)[newest_].byTimer && newest_ > submitted_; }

  /// When a wait for the frame ends if nothing more is heard. kLongAgo if there is nothing to wait for.
  [[nodiscard]] Time gpuDeadline(FrameId id) const;
  [[nodiscard]] Time displayDeadline(FrameId id) const;
  /// When any wait ends if nothing more is heard, whatever was predicted.
  [[nodiscard]] Time lastDeadline() const;

private:
  [[nodiscard]] bool holds(FrameId id) const { return id >= oldest() && id <= newest_; }
  [[nodiscard]] bool isOpen(FrameId id) const { return holds(id) && id > submitted_ && !(*this)[id].skipped; }
  [[nodiscard]] bool submitsEveryFrame(Time now) const;
  /// Counts a share of the time for which the GPU ran the work that it got at `submitted`.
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
