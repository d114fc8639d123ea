// The pacer decides when each frame starts, so that the frame's input is as fresh as possible when it is shown.
// docs/pacing.md explains how.
//
//   renderscale::Pacer pacer;
//   while (running) {
//     const FrameId frame = pacer.beginFrame();  // sleeps until it is time
//     readInputAndRender();
//     swapchain.present(frame);                  // <renderscale/vulkan/swapchain.hpp> tells the pacer the rest
//   }
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <renderscale/export.h>

namespace renderscale {

using Duration = std::chrono::nanoseconds;
using Time = std::chrono::time_point<std::chrono::steady_clock, Duration>;

/// Frame ids count up from 1.
using FrameId = uint64_t;
/// Pass this in place of an id if you don't know when the frame read its input, and so never called beginFrame().
inline constexpr FrameId kUnmarkedFrame = 0;

/// The pacer stops waiting for the GPU after this long without progress.
inline constexpr Duration kGpuTimeout = std::chrono::seconds(1);
/// The pacer waits at most this long for the display, or for a frame that was begun and not submitted.
inline constexpr Duration kDisplayTimeout = std::chrono::milliseconds(100);
/// How many frames' timings the pacer keeps.
inline constexpr size_t kFrameHistory = 256;

enum class PacingMode : uint8_t {
  Off,              ///< only the frame limiter waits
  FramesInFlight,   ///< starts a frame when the GPU has fewer than PacerOptions::framesInFlight left to finish
  WaitAtPresent,    ///< presents a frame when the one before is finished and shown, as Cemu does
  WaitBeforeInput,  ///< starts a frame when the one before is finished and shown, so the CPU and GPU take turns
  JustInTime,       ///< starts a frame as late as is safe; unmarked frames get WaitAtPresent instead
  Custom,           ///< starts a frame when PacerOptions::customWait returns
};

struct PacerOptions {
  PacingMode mode = PacingMode::JustInTime;
  /// The limit for PacingMode::FramesInFlight. It is clamped to the range from 1 to 16.
  uint32_t framesInFlight = 2;
  /// The most frames per second, such as 60 / 1.001. It applies in every mode. 0 means no limit, and any other value
  /// below 1 counts as 1.
  double frameRate = 0;
  /// The display's refresh rate as the window system reports it; a rounded value will do. With 0, the pacer measures
  /// it.
  double refreshRate = 0;
  /// For PacingMode::Custom: beginFrame() calls this with the id of the coming frame. It may call any of the pacer's
  /// functions except beginFrame(). For example, on an API without fences it can read a pixel back, which waits for the
  /// GPU, and then call gpuFinished(next - 1).
  std::function<void(FrameId next)> customWait{};
};

/// What the presenting code knows about the display. Set `presentWait` and `acquireFence` only if presents queue up for
/// the display's refresh, as in FIFO mode.
struct DisplayState {
  bool presentWait = false;   ///< displayed() will be called for each frame
  bool acquireFence = false;  ///< the caller waits until the display has released an image, and calls blockedSince()
  bool hidden = false;        ///< frames are not shown, so the pacer imitates the display's rate with its clock
  uint32_t images = 0;        ///< the swapchain's image count, which limits how many frames can queue; 0 counts as 3

  friend bool operator==(DisplayState, DisplayState) = default;
};

/// The most exact source from which the pacer hears of a frame's progress.
enum class PacingSignal : uint8_t { PresentWait, AcquireFence, GpuFence };

/// Why the pacer is not using present wait although it is offered. The pacer returns to it once its reports have been
/// plausible for a while.
enum class PresentWaitFault : uint8_t {
  None,
  Missing,  ///< a frame was never reported shown: the window is hidden, or the driver lost it
  Early,    ///< frames were reported shown before the GPU had finished them
};

struct PacerStatus {
  PacingMode mode = PacingMode::JustInTime;  ///< the mode in effect
  PacingSignal signal = PacingSignal::GpuFence;
  PresentWaitFault fault = PresentWaitFault::None;
  uint32_t framesOnGpu = 0;  ///< frames that are submitted and not finished
  Duration cpu{};            ///< the predicted CPU time of the next frame
  Duration gpu{};            ///< the predicted GPU time of the next frame
  Duration margin{};         ///< how much earlier than the predictions required JustInTime started the last frame
  Duration refreshPeriod{};  ///< the measured period of the display; 0 if it is unknown or variable
};

/// The history of one frame. A time is empty until its event has happened.
struct FrameTimings {
  FrameId id = 0;
  std::optional<Time> input{};
  std::optional<Time> submitted{};
  std::optional<Time> gpuFinished{};
  std::optional<Time> displayed{};
  Duration held{};     ///< time spent waiting in the pacer
  Duration blocked{};  ///< time spent waiting for the swapchain
  Duration cpu{};      ///< the time from input to submission, minus `blocked`
  Duration gpu{};      ///< the time that the GPU spent on all parts of the frame, not counting time in its queue

  /// When the frame was shown or, if that is unknown, when the GPU finished it. The frame time is the distance between
  /// the ends of two frames.
  [[nodiscard]] std::optional<Time> end() const { return displayed ? displayed : gpuFinished; }
  /// The input lag: the time from reading input to end().
  [[nodiscard]] std::optional<Duration> latency() const {
    return input && end() ? std::optional(*end() - *input) : std::nullopt;
  }
};

/// A replacement for std::chrono::steady_clock, for example in a simulation.
class RENDERSCALE_API Clock {
public:
  virtual ~Clock() = default;
  virtual Time now() = 0;
  /// It may return early.
  virtual void sleepUntil(Time time) = 0;
};

/// Create one pacer for each stream of guest frames. Any thread may call any function, and no wait is endless. The
/// pacer ignores an event for an unknown frame, or one that it has already heard of. A time in the future counts as
/// now.
class RENDERSCALE_API Pacer {
public:
  /// The clock, if there is one, must outlive the pacer.
  explicit Pacer(PacerOptions options = {}, Clock* clock = nullptr);
  Pacer(const Pacer&) = delete;
  Pacer& operator=(const Pacer&) = delete;
  ~Pacer();

  /// Takes effect at once, even on a wait in progress.
  void setOptions(PacerOptions options);
  [[nodiscard]] PacerOptions options() const;

  // Starting a frame, in a game loop.

  /// Waits until the next frame should start. Read input straight after it returns.
  FrameId beginFrame();

  // Starting a frame, from a guest's vsync timer. Neither call waits.

  /// When the next frame should start. If that time has come, call beginFrameNow() and signal the guest's vsync.
  /// Otherwise ask again at that time.
  [[nodiscard]] Time nextFrameStart();
  FrameId beginFrameNow();

  /// Says that the frame will not be submitted. This is optional, but without it the pacer finds out only when a later
  /// frame is submitted.
  void skipFrame(FrameId frame);

  // Ending a frame. For Vulkan, Presenter or Swapchain makes these calls.

  /// Says that some of the frame's work has been submitted, and that more will follow. The pacer then knows that the
  /// CPU and the GPU overlap, and starts frames later. If it returns true, call partFinished() once the GPU has
  /// finished everything submitted so far. It returns true at most once in a millisecond.
  bool submittedPart(FrameId frame);
  void partFinished(FrameId frame, std::optional<Time> time = {});
  /// Says that the last of the frame's work has been submitted. Returns the frame's id, or a new id for kUnmarkedFrame.
  FrameId submitted(FrameId frame);
  /// Waits for whatever the mode requires before a present, such as the right time for a frame that is early. Call it
  /// after submitted().
  void waitToPresent(FrameId frame);
  /// Says that the frame waited for the swapchain from `since` until now, so that this doesn't count as CPU time.
  void blockedSince(FrameId frame, Time since);
  /// Says that the GPU has finished this frame, and therefore all earlier ones. The time is now, unless you give one.
  void gpuFinished(FrameId frame, std::optional<Time> time = {});
  /// Says that the display shows this frame, and is therefore done with all earlier ones.
  void displayed(FrameId frame, std::optional<Time> time = {});
  /// Says that the frame will never be reported as shown, for example because its swapchain is out of date.
  void discarded(FrameId frame);
  /// Describes the display. Call it for each new swapchain too, since it ends all waits for frames presented so far.
  void setDisplay(DisplayState display);

  // For plots, and for pacing modes of your own.

  /// Waits until gpuFinished() has been called for the frame. Returns false if the wait timed out.
  bool waitForGpu(FrameId frame);
  [[nodiscard]] Time now() const;
  [[nodiscard]] PacerStatus status() const;
  /// Writes the timings of the latest frames to the front of the buffer, oldest first, and returns that part of it.
  std::span<FrameTimings> timings(std::span<FrameTimings> buffer) const;

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
};

/// Stable names, such as "just_in_time".
RENDERSCALE_API std::string_view name(PacingMode mode);
RENDERSCALE_API std::string_view name(PacingSignal signal);
RENDERSCALE_API std::string_view name(PresentWaitFault fault);

}  // namespace renderscale
