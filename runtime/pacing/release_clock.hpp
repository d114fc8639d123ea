// Finds the display's refreshes without present wait. A full FIFO swapchain blocks until the display releases an image,
// which it does at a refresh, so the times of those releases reveal the refreshes.
#pragma once

#include <array>
#include <optional>

#include "runtime/pacing/refresh.hpp"

namespace renderscale::pacing {

/// The swapchain blocks only when it is full, but a full swapchain means lag. So the pacer lets it fill only for a
/// moment, which is called a probe. Then it lets the queue drain, and aims frames at the refreshes that it predicts.
/// Each probe makes the period more exact, so the next probe can come later.
class ReleaseClock {
public:
  /// `images` is the swapchain's image count, and `stated` is the period that the window system gives. Either may be 0.
  ReleaseClock(uint32_t images = 0, Duration stated = {});

  void frameStarted(Time now);
  /// The swapchain kept the frame waiting for this long, until `time`.
  void released(FrameId id, Time time, Duration blocked);
  /// The frame has been finished and presented.
  void frameReady(FrameId id, Time time);

  /// It is empty during a probe.
  [[nodiscard]] std::optional<DisplayModel> model() const;
  /// Whether a limiter with this interval should be ignored for now. That is so at the start of a probe if the limiter
  /// is only a little faster than the display, since the swapchain would then take very long to fill.
  [[nodiscard]] bool overrides(Duration interval) const;

private:
  static constexpr size_t kReleasesToMeasure = 32;

  /// How many refreshes after `time` the frame is expected to be shown.
  [[nodiscard]] double depth(FrameId id, Time time) const;
  [[nodiscard]] Time latestRefresh(Duration period) const;
  bool measure();
  bool confirm();
  void forget();

  int64_t mostQueued_;  ///< the most frames that the swapchain's images allow to queue
  Duration stated_;

  std::array<Time, kReleasesToMeasure> releases_{};  ///< the release times of consecutive frames, newest last
  size_t count_ = 0;
  FrameId lastReleased_ = 0;

  std::optional<RefreshGrid> grid_;
  Time firstRefresh_{};
  int mismatches_ = 0;             ///< how many probes in a row found the refresh away from its prediction
  std::optional<int64_t> queued_;  ///< how many frames a full swapchain queues, as probes have found
  FrameId lastReady_ = 0;
  Time lastShown_{};  ///< when the frame lastReady_ is expected to be shown

  bool aiming_ = false;   ///< no probe is running, so frames aim at predicted refreshes
  bool refuted_ = false;  ///< the swapchain blocks even when it is empty, as when a present waits for the GPU
  FrameId drainedAt_ = 0;
  Duration trust_{};  ///< the time between probes
  Time nextProbe_{};
  int framesToFill_ = 0;
  int losses_ = 0;  ///< how often the grid has been lost since one last held for long
  Time nextMeasure_ = kLongAgo;
};

}  // namespace renderscale::pacing
