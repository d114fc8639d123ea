// Finds where each of a program's frames starts, and makes the program sleep there.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include <renderscale/pacing.hpp>

namespace renderscale::layer {

/// A program that sets latency markers says where its frames start. For any other, a frame is taken to start when the
/// previous present returns. That is wrong if one thread only presents what another has recorded: the frame's input is
/// old by then, and sleeping to the last moment would only risk the frame rate. Such a thread waits only until the GPU
/// is on its last frame.
///
/// Any thread may call any function.
class FrameStarts {
public:
  explicit FrameStarts(Pacer& pacer) : pacer_(pacer) {}

  /// Sets the mode and the frame limit that the player asks for.
  void setOptions(PacingMode mode, double frameRate);
  /// Sets the frame limit that the program asks for, or 0 for none. If the player has set one too, the lower holds.
  void setProgramsLimit(double frameRate);

  /// Notes that the calling thread begins a command buffer. Takes no lock.
  void noteRecording();

  // The next three are for latency markers. A frame's "name" is the program's own number for it.

  void sleepBeforeInput();
  /// Gives the name to the frame that has just started, and returns that frame. Returns 0 if no marker has started a
  /// frame, or if the frame already has another name.
  FrameId nameNewest(uint64_t name);
  void presentsNext(uint64_t name);

  /// Returns the frame to which work submitted now belongs, or 0 if no frame has started.
  [[nodiscard]] FrameId current() const;
  /// Returns the frame that is about to be presented, or 0 if its start wasn't seen. Follow it with afterPresent().
  FrameId beforePresent();
  /// Starts the next frame, unless markers do that. May sleep.
  void afterPresent();

  /// Whether frames start at about the time when the program reads input, so that the pacer's latency means something.
  [[nodiscard]] bool knowsInput() const;

private:
  struct Started {
    FrameId id;
    std::optional<uint64_t> name{};
  };

  [[nodiscard]] bool hasMarkers() const { return presentsUntilUnmarked_ > 0; }
  [[nodiscard]] bool presentsOnly() const { return onPresentThread_ && !hasMarkers(); }
  void judgeThreads();
  void skipOldest();
  void applyOptions();

  Pacer& pacer_;
  mutable std::mutex mutex_;
  PacingMode mode_ = PacingMode::JustInTime;
  double playersLimit_ = 0;
  double programsLimit_ = 0;

  std::vector<Started> started_;  ///< the frames that have started but aren't presented yet, oldest first
  std::optional<uint64_t> nextName_;
  int presentsUntilUnmarked_ = 0;
  int marksSincePresent_ = 0;
  int presentsMarkedTwice_ = 0;  ///< how many presents in a row came after more than one marker

  // Which threads have begun command buffers since the last present. "Here" is the thread that presented, `presenter_`.
  std::atomic<std::thread::id> presenter_;
  std::atomic<bool> inPresent_ = false;
  std::atomic<bool> recordedHere_ = false;
  std::atomic<bool> recordedElsewhere_ = false;
  std::atomic<bool> recordedAhead_ = false;  ///< another thread began one during the present
  int evidence_ = 0;
  bool onPresentThread_ = false;
};

}  // namespace renderscale::layer
