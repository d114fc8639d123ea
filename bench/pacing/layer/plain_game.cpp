// A game that knows nothing of renderscale, and measures its own lag: from reading input to the end of the GPU's work.
// Its CPU work is a timed wait, so that a software GPU has the cores to itself.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <thread>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "renderer.hpp"

namespace plain {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

enum class Loop : uint8_t {
  Single,        ///< one thread does it all
  RenderThread,  ///< the game does half of the CPU's work, and hands one frame at a time to a thread that does the rest
  PresentThread,  ///< the game records, and a thread only submits and presents, as in DXVK and Zink
};

struct Settings {
  Loop loop = Loop::Single;
  Markers markers = Markers::None;
  bool fifo = false;
  double cpuMs = 10;
  uint32_t steps = 100;
  double jitter = 0;
  uint32_t limit = 0;
  uint64_t frames = 200;
  uint64_t warmUp = 40;
};

/// How many frames have passed a stage.
class Progress {
public:
  void advance() {
    ++count_;
    count_.notify_all();
  }
  /// Until no more than `behind` of the frames up to this one have yet to pass.
  void waitFor(uint64_t frame, uint64_t behind = 0) const {
    for (uint64_t seen = count_; seen + behind <= frame; seen = count_) count_.wait(seen);
  }
  [[nodiscard]] bool passed(uint64_t frame) const { return count_ > frame; }

private:
  std::atomic<uint64_t> count_ = 0;
};

struct Frame {
  Milliseconds cpu;
  uint32_t steps;
  bool queued = false;  ///< it started while two others were unfinished
  Clock::time_point input{};
  Clock::time_point submitted{};
  Clock::time_point finished{};
};

class Game {
public:
  Game(const Settings& settings, Renderer& renderer) : settings_(settings), renderer_(renderer) {
    std::mt19937 random(1);
    std::uniform_real_distribution<> vary(1 - settings.jitter, 1 + settings.jitter);
    for (uint64_t i = 0; i < settings.warmUp + settings.frames; ++i) {
      frames_.push_back(
          {Milliseconds(settings.cpuMs * vary(random)), static_cast<uint32_t>(settings.steps * vary(random))});
    }
  }

  const std::vector<Frame>& play() {
    const std::jthread watcher([&] { forEachFrame(&Game::watch); });
    std::jthread second;
    if (settings_.loop == Loop::RenderThread) second = std::jthread([&] { forEachFrame(&Game::render); });
    if (settings_.loop == Loop::PresentThread) second = std::jthread([&] { forEachFrame(&Game::present); });
    forEachFrame(&Game::simulate);
    return frames_;
  }

private:
  void forEachFrame(void (Game::*stage)(uint64_t)) {
    for (uint64_t frame = 0; frame < frames_.size(); ++frame) (this->*stage)(frame);
  }

  void simulate(uint64_t frame) {
    const bool rendersHere = settings_.loop != Loop::RenderThread;
    if (rendersHere) finished_.waitFor(frame, kFramesInFlight);
    if (!rendersHere) taken_.waitFor(frame, 1);
    renderer_.markInput(frame, settings_.limit);
    frames_[frame].input = Clock::now();
    frames_[frame].queued = frame >= 2 && !(submitted_.passed(frame - 2) && renderer_.isFinished(frame - 2));
    std::this_thread::sleep_for(frames_[frame].cpu / 2);
    simulated_.advance();
    if (rendersHere) render(frame);
  }

  void render(uint64_t frame) {
    simulated_.waitFor(frame);
    finished_.waitFor(frame, kFramesInFlight);
    taken_.advance();
    const auto done = Clock::now() + frames_[frame].cpu / 2;
    renderer_.record(frame, frames_[frame].steps);
    std::this_thread::sleep_until(done);
    recorded_.advance();
    if (settings_.loop != Loop::PresentThread) present(frame);
  }

  void present(uint64_t frame) {
    recorded_.waitFor(frame);
    renderer_.submit(frame);
    frames_[frame].submitted = Clock::now();
    submitted_.advance();
    renderer_.present(frame);
  }

  void watch(uint64_t frame) {
    submitted_.waitFor(frame);
    renderer_.waitFor(frame);
    frames_[frame].finished = Clock::now();
    finished_.advance();
  }

  const Settings& settings_;
  Renderer& renderer_;
  std::vector<Frame> frames_;
  Progress simulated_, taken_, recorded_, submitted_, finished_;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

nlohmann::ordered_json measure(const Settings& settings) {
  Renderer renderer(settings.markers, settings.fifo ? VK_PRESENT_MODE_FIFO_KHR : VK_PRESENT_MODE_IMMEDIATE_KHR);
  Game game(settings, renderer);
  const std::vector<Frame>& frames = game.play();
  std::vector<double> lag, gpu;
  uint64_t queued = 0;
  for (size_t i = settings.warmUp; i < frames.size(); ++i) {
    if (frames[i].queued) ++queued;
    lag.push_back(Milliseconds(frames[i].finished - frames[i].input).count());
    gpu.push_back(Milliseconds(frames[i].finished - std::max(frames[i].submitted, frames[i - 1].finished)).count());
  }
  const Milliseconds total = frames.back().finished - frames[settings.warmUp - 1].finished;
  return {{"device", renderer.deviceName()},
          {"lag_ms", median(lag)},
          {"fps", 1000 * static_cast<double>(settings.frames) / total.count()},
          {"gpu_ms", median(gpu)},
          {"queued_frames", queued},
          {"reported_frames", renderer.reportedFrames()}};
}

}  // namespace
}  // namespace plain

int main(int argc, char** argv) try {
  using namespace plain;
  const std::map<std::string, Loop> loops{
      {"single", Loop::Single}, {"render-thread", Loop::RenderThread}, {"present-thread", Loop::PresentThread}};
  const std::map<std::string, Markers> markers{
      {"none", Markers::None}, {"amd", Markers::Amd}, {"nvidia", Markers::Nvidia}};
  Settings settings;
  CLI::App app("A plain Vulkan game that prints its own input lag as JSON.");
  app.add_option("--loop", settings.loop, "Its threads")->transform(CLI::CheckedTransformer(loops));
  app.add_option("--markers", settings.markers, "The latency extension that it uses")
      ->transform(CLI::CheckedTransformer(markers));
  app.add_flag("--fifo", settings.fifo, "Presents to a clock of 100 Hz, which holds nothing back by itself");
  app.add_option("--limit", settings.limit, "The frame rate that it asks that extension for");
  app.add_option("--cpu-ms", settings.cpuMs, "CPU time of a frame")->check(CLI::Range(0.0, 200.0));
  app.add_option("--steps", settings.steps, "GPU work of a frame")->check(CLI::Range(1, 100'000));
  app.add_option("--jitter", settings.jitter, "Share by which each varies either way")->check(CLI::Range(0.0, 1.0));
  app.add_option("--frames", settings.frames, "Frames measured")->check(CLI::Range(1, 1'000'000));
  app.add_option("--warm-up", settings.warmUp, "Frames before those")->check(CLI::Range(1, 1'000'000));
  CLI11_PARSE(app, argc, argv);
  std::puts(measure(settings).dump().c_str());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
