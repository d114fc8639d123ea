// A game, a GPU and a display in simulated time, around the real pacer. The same scenario gives the same frames.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include <renderscale/pacing.hpp>

#include "support/pacing/load.hpp"

namespace renderscale::test {

struct SimulatedDisplay {
  double rate = 60;
  bool variable = false;    ///< shows a frame as soon as it is ready, at up to that rate
  Duration lead{};          ///< how long before a refresh it needs the frame
  Duration reportJitter{};  ///< the most by which the host hears late of a refresh
  double delays = 0;        ///< the share of frames that it shows a refresh late, however early they were ready
  DisplayState offers{.presentWait = true, .acquireFence = true};
  size_t images = 3;             ///< in its FIFO swapchain. With 0, acquiring never waits
  bool blocksInPresent = false;  ///< until the frame before is shown, as some drivers do on Wayland
};

/// What the driver does with the report of a frame that is presented now.
enum class Reports : uint8_t {
  Honest,
  Dropped,
  AtOnce,
  Hidden,  ///< there is none, and the frame is thrown away
};

/// Of every `cycle` vsyncs, it draws at the first `draws`.
struct Guest {
  size_t cycle = 1;
  size_t draws = 1;
  size_t flipsAfter = 0;  ///< this many more vsyncs pass before it hands a frame over
};

/// A submission before a frame's last, by its shares of the frame's work.
struct Part {
  double cpu = 0;
  double gpu = 0;
};

struct Scenario {
  Load load;
  std::optional<SimulatedDisplay> display{};
  std::vector<Part> parts{};  ///< for play()
};

class Simulator : public Clock {
public:
  explicit Simulator(Scenario played, PacerOptions options = {});

  Time now() override { return now_; }
  /// Returns at the next event.
  void sleepUntil(Time time) override;
  /// Lets this much time pass, whatever happens in it.
  void pass(Duration duration);
  void at(Time time, std::function<void()> event);

  /// Runs a game loop, and returns what truly happened to its frames, whatever the pacer thinks.
  std::vector<FrameTimings> play(size_t count);
  /// Runs a guest that is started by a vsync timer. Another thread, which needs the same CPU time again, submits and
  /// presents.
  std::vector<FrameTimings> emulate(size_t vsyncs, Guest guest = {});

  Scenario scenario;
  Pacer pacer;
  Reports reports = Reports::Honest;
  bool marksInput = true;
  bool marksParts = true;
  std::vector<Time> vsyncTimes;  ///< of the last emulate()

private:
  Work nextWork();
  /// Returns the work that is left.
  Work submitParts(FrameId id, Work work);
  /// Returns when the GPU will have finished it.
  Time runOnGpu(Duration work);
  /// Blocks until the frame this many before is shown.
  void waitForDisplay(FrameId id, size_t framesBefore);
  /// Returns the frame's index in frames_.
  size_t submit(FrameId id, Time input, Work whole, Duration gpuLeft);
  void present(size_t index);
  [[nodiscard]] std::vector<FrameTimings> framesFrom(size_t first) const;

  Time now_{std::chrono::hours(1)};
  std::multimap<Time, std::function<void()>> events_;
  std::vector<FrameTimings> frames_;
  std::vector<Time> shown_;
  Time gpuFree_{};
  size_t started_ = 0;
};

}  // namespace renderscale::test
