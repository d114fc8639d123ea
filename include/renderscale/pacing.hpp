// Decides when a frame should start, so that its input is as fresh as it can be when the frame is shown.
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

/// Counts up from 1.
using FrameId = uint64_t;
/// What a host passes for a frame if it doesn't know where input is read.
inline constexpr FrameId kUnmarkedFrame = 0;

/// The pacer gives up on the GPU after this long without progress.
inline constexpr Duration kGpuTimeout = std::chrono::seconds(1);
/// It gives up on the display, and on a frame that was begun but not submitted, after at most this long.
inline constexpr Duration kDisplayTimeout = std::chrono::milliseconds(100);
/// The frames whose timings are kept.
inline constexpr size_t kFrameHistory = 256;

enum class PacingMode : uint8_t {
  Off,              ///< only the frame limiter waits
  FramesInFlight,   ///< starts a frame when the GPU has fewer than PacerOptions::framesInFlight left to finish
  WaitAtPresent,    ///< Cemu's: presents a frame when the one before is finished and shown
  WaitBeforeInput,  ///< starts a frame when the one before is finished and shown. The CPU and GPU take turns
  JustInTime,       ///< starts a frame as late as is safe. For unmarked frames, the same as WaitAtPresent
  Custom,           ///< starts a frame when PacerOptions::customWait returns
};

struct PacerOptions {
  PacingMode mode = PacingMode::JustInTime;
  /// For PacingMode::FramesInFlight. It is kept within 1 and 16.
  uint32_t framesInFlight = 2;
  /// The guest's frames per second, such as 60 / 1.001, in every mode. 0 is no limit, and any other is at least 1.
  double frameRate = 0;
  /// The display's rate as the window system gives it, even if rounded. With 0 it is learnt from the display.
  double refreshRate = 0;
  /// For PacingMode::Custom. beginFrame() calls it with the id of the frame to come. It may call the pacer, but for
  /// beginFrame(): an API without fences reads a pixel back here, and then calls gpuFinished(next - 1).
  std::function<void(FrameId next)> customWait{};
};

/// What the presenting code can tell about the display. Both signals are false unless presents queue for a refresh.
struct DisplayState {
  bool presentWait = false;   ///< displayed() will be called for each frame
  bool acquireFence = false;  ///< the host waits until the display has released an image, and calls blockedSince()
  bool hidden = false;        ///< frames are not shown, so the pacer keeps the display's rate by the clock
  uint32_t images = 0;        ///< in the swapchain, which tells how many frames can queue. 0 is taken for 3

  friend bool operator==(DisplayState, DisplayState) = default;
};

/// The best news that the pacer gets of a frame's progress.
enum class PacingSignal : uint8_t { PresentWait, AcquireFence, GpuFence };

/// Why present wait is offered but not used. It is used again once it has behaved for a while.
enum class PresentWaitFault : uint8_t {
  None,
  Missing,  ///< a frame was never reported shown: the window is hidden, or the driver lost it
  Early,    ///< frames were reported shown before the GPU had finished them
};

struct PacerStatus {
  PacingMode mode = PacingMode::JustInTime;  ///< the one in effect
  PacingSignal signal = PacingSignal::GpuFence;
  PresentWaitFault fault = PresentWaitFault::None;
  uint32_t framesOnGpu = 0;  ///< submitted and not finished
  Duration cpu{};            ///< predicted for the next frame
  Duration gpu{};            ///< likewise
  Duration margin{};         ///< how much earlier than those two alone would ask JustInTime started the last frame
  Duration refreshPeriod{};  ///< as measured. 0 if it is unknown or variable
};

/// A time is empty until it has happened, and stays so if it never does.
struct FrameTimings {
  FrameId id = 0;
  std::optional<Time> input{};
  std::optional<Time> submitted{};
  std::optional<Time> gpuFinished{};
  std::optional<Time> displayed{};
  Duration held{};     ///< spent waiting in the pacer
  Duration blocked{};  ///< spent waiting for the swapchain
  Duration cpu{};      ///< from input to submission, less what was blocked
  Duration gpu{};      ///< from submission, or the end of the work before, to its own end; summed over its parts

  /// The refresh, or else the end of the GPU's work. From one frame's to the next is the frame time.
  [[nodiscard]] std::optional<Time> end() const { return displayed ? displayed : gpuFinished; }
  /// From reading input to end().
  [[nodiscard]] std::optional<Duration> latency() const {
    return input && end() ? std::optional(*end() - *input) : std::nullopt;
  }
};

/// Stands in for std::chrono::steady_clock, as in a simulation.
class RENDERSCALE_API Clock {
public:
  virtual ~Clock() = default;
  virtual Time now() = 0;
  /// May return early.
  virtual void sleepUntil(Time time) = 0;
};

/// One for each stream of guest frames. Any thread may call anything, and every wait is finite.
/// Events for frames that it doesn't know, or has heard of already, are ignored. A time in the future is taken for now.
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

  /// Waits until the next frame should start. Read input straight after it.
  FrameId beginFrame();

  // Starting a frame, from a guest's vsync timer. Neither call waits.

  /// If this time has come, call beginFrameNow() and signal the guest. Otherwise ask again at this time.
  [[nodiscard]] Time nextFrameStart();
  FrameId beginFrameNow();

  /// The frame will not be submitted. Submitting a later one says the same, but later.
  void skipFrame(FrameId frame);

  // Ending a frame. For Vulkan, Presenter or Swapchain makes these calls.

  /// The GPU has been given some of the frame's work, and more will follow. A host that says so after each submission
  /// has its frames started later, by as much as the CPU and the GPU can overlap. If it returns true, call
  /// partFinished() when the GPU has finished all that it has now. It wants at most one part in a millisecond.
  bool submittedPart(FrameId frame);
  void partFinished(FrameId frame, std::optional<Time> time = {});
  /// The GPU has been given the last of the frame's work. Returns its id, a new one for kUnmarkedFrame.
  FrameId submitted(FrameId frame);
  /// Waits for what the mode asks before a present, such as the time for an early frame. Call it after submitted().
  void waitToPresent(FrameId frame);
  /// The swapchain has kept the frame waiting from then until now.
  void blockedSince(FrameId frame, Time since);
  /// The GPU has finished this frame, and so all before it. The time is now unless it is given.
  void gpuFinished(FrameId frame, std::optional<Time> time = {});
  /// The display shows this frame, and so is done with all before it.
  void displayed(FrameId frame, std::optional<Time> time = {});
  /// The frame will never be reported shown, as when its swapchain is out of date.
  void discarded(FrameId frame);
  /// Call it for each new swapchain too: frames presented until now are no longer waited for.
  void setDisplay(DisplayState display);

  // For plots, and for modes of the host's own.

  /// Waits for gpuFinished(). False if it gave up.
  bool waitForGpu(FrameId frame);
  [[nodiscard]] Time now() const;
  [[nodiscard]] PacerStatus status() const;
  /// Fills the front of the span with the latest frames, oldest first, and returns that part.
  std::span<FrameTimings> timings(std::span<FrameTimings> buffer) const;

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
};

/// Such as "just_in_time".
RENDERSCALE_API std::string_view name(PacingMode mode);
RENDERSCALE_API std::string_view name(PacingSignal signal);
RENDERSCALE_API std::string_view name(PresentWaitFault fault);

}  // namespace renderscale
