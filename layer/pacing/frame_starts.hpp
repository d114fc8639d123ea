// Finds where the frames of a program start, and makes it sleep there.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include <renderscale/pacing.hpp>

namespace renderscale::layer {

/// A program with markers says where. For any other, a frame is taken to start when the last present returns. That is
/// wrong for a thread that only presents what another has recorded: its frames' input is old already, and sleeping to
/// the last moment would only risk the frame rate. It waits just until the GPU is on its last frame.
///
/// Any thread may call anything.
class FrameStarts {
public:
  explicit FrameStarts(Pacer& pacer) : pacer_(pacer) {}

  /// What the player asks for.
  void setOptions(PacingMode mode, double frameRate);
  /// What the program asks for. The lower limit holds, and 0 is none.
  void setProgramsLimit(double frameRate);

  /// This thread begins a command buffer. It takes no lock.
  void noteRecording();

  // Markers. A name is the program's own number for a frame.

  void sleepBeforeInput();
  /// Names the frame that has just started, and returns it. 0 if there is none.
  FrameId nameNewest(uint64_t name);
  void presentsNext(uint64_t name);

  /// The frame that work which is submitted now belongs to, or 0.
  [[nodiscard]] FrameId current() const;
  /// The frame that is presented now, or 0 if it is not known to have started. Follow it with afterPresent().
  FrameId beforePresent();
  /// May sleep.
  void afterPresent();

  /// Whether the pacer's times of input are about those of the program.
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

  std::vector<Started> started_;  ///< and not yet presented. The oldest is first
  std::optional<uint64_t> nextName_;
  int presentsUntilUnmarked_ = 0;
  int marksSincePresent_ = 0;
  int presentsMarkedTwice_ = 0;  ///< in a row

  // Who has begun command buffers since the last present.
  std::atomic<std::thread::id> presenter_;
  std::atomic<bool> inPresent_ = false;
  std::atomic<bool> recordedHere_ = false;
  std::atomic<bool> recordedElsewhere_ = false;
  std::atomic<bool> recordedAhead_ = false;  ///< elsewhere, during the present
  int evidence_ = 0;
  bool onPresentThread_ = false;
};

}  // namespace renderscale::layer
