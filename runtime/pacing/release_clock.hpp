// Finds the refresh clock without present wait, in the times at which a full FIFO swapchain takes another frame.
#pragma once

#include <array>
#include <optional>

#include "runtime/pacing/refresh.hpp"

namespace renderscale::pacing {

/// Only a full swapchain blocks, and a full swapchain is lag. So it is filled for a moment, which is called a probe.
/// Then the queue is left to drain, and frames aim at refreshes that nobody reports. Each probe makes the period more
/// exact, so that the next can come later.
class ReleaseClock {
public:
  /// `images` is the swapchain's number of them, and `stated` the window system's period. Either may be 0.
  ReleaseClock(uint32_t images = 0, Duration stated = {});

  void frameStarted(Time now);
  /// The swapchain kept the frame waiting for this long, until `time`.
  void released(FrameId id, Time time, Duration blocked);
  /// The frame is finished and presented.
  void frameReady(FrameId id, Time time);

  /// Empty during a probe.
  [[nodiscard]] std::optional<DisplayModel> model() const;
  /// Whether a probe has just begun, which a limiter with this interval would hold up though the display is slower.
  [[nodiscard]] bool overrides(Duration interval) const;

private:
  static constexpr size_t kReleasesToMeasure = 32;

  /// How many refreshes after `time` the frame is expected to be shown.
  [[nodiscard]] double depth(FrameId id, Time time) const;
  [[nodiscard]] Time latestRefresh(Duration period) const;
  bool measure();
  bool confirm();
  void forget();

  int64_t mostQueued_;  ///< by the number of images
  Duration stated_;

  std::array<Time, kReleasesToMeasure> releases_{};  ///< of frames in a row. The newest is last
  size_t count_ = 0;
  FrameId lastReleased_ = 0;

  std::optional<RefreshGrid> grid_;
  Time firstRefresh_{};
  int mismatches_ = 0;             ///< probes in a row that found another phase than the predicted one
  std::optional<int64_t> queued_;  ///< when the swapchain is full, as probes found it
  FrameId lastReady_ = 0;
  Time lastShown_{};  ///< when that one is expected to be

  bool aiming_ = false;
  bool refuted_ = false;  ///< the swapchain blocks even when it is empty, as when a present waits for the GPU
  FrameId drainedAt_ = 0;
  Duration trust_{};
  Time nextProbe_{};
  int framesToFill_ = 0;
  int losses_ = 0;  ///< of the grid, since one last held for long
  Time nextMeasure_ = kLongAgo;
};

}  // namespace renderscale::pacing
