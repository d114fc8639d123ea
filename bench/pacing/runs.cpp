#include "bench/pacing/runs.hpp"

#include <array>
#include <stdexcept>
#include <thread>

#include <renderscale/vulkan/swapchain.hpp>

#include "support/pacing/dxvk_rule.hpp"
#include "support/pacing/simulator.hpp"
#include "support/pacing/virtual_display.hpp"

namespace renderscale::bench {
namespace {

using namespace test;

struct SystemClock : Clock {
  Time now() override { return std::chrono::steady_clock::now(); }
  void sleepUntil(Time time) override { std::this_thread::sleep_until(time); }
};

void require(vulkan::Status status) {
  if (!status) throw std::runtime_error(status.message);
}

template <class T>
T valueOf(vulkan::Expected<T> expected) {
  require(expected.error());
  return *std::move(expected);
}

PacerOptions optionsFor(const Run& run, const Contender& contender, Pacer& pacer, Clock& clock) {
  PacerOptions options = contender.options(pacer, clock);
  options.frameRate = run.frameRate;
  return options;
}

/// `endFrame` submits the GPU's work and presents it.
std::vector<FrameTimings> loop(const Run& run, Pacer& pacer, GpuLoad& gpu,
                               const std::function<void(FrameId, Duration)>& endFrame) {
  std::vector<FrameTimings> frames(run.frames);
  const auto copyTimings = [&] {
    std::array<FrameTimings, 4 * GpuLoad::kSlots> latest;
    for (const FrameTimings& frame : pacer.timings(latest)) frames[frame.id - 1] = frame;
  };
  for (size_t i = 0; i < run.frames; ++i) {
    const Work work = run.load(i);
    gpu.waitForSlot();
    const FrameId frame = pacer.beginFrame();
    const Time done = pacer.now() + work.cpu;
    copyTimings();
    while (pacer.now() < done) continue;
    endFrame(frame, work.gpu);
  }
  pacer.waitForGpu(run.frames);
  copyTimings();
  // The GPU's own figure, since the pacer's would hide what its waits cost.
  const std::vector<Duration> gpuTimes = gpu.finish();
  for (size_t i = 0; i < run.frames; ++i) frames[i].gpu = gpuTimes[i];
  return frames;
}

}  // namespace

std::vector<Contender> contenders(double refreshRate) {
  std::vector<Contender> all;
  using enum PacingMode;
  for (const PacingMode mode : {Off, FramesInFlight, WaitAtPresent, WaitBeforeInput, JustInTime}) {
    all.push_back({std::string(name(mode)), [=](Pacer&, Clock&) { return PacerOptions{mode, 3}; }});
  }
  all.push_back({"dxvk_rule", [=](Pacer& pacer, Clock& clock) { return dxvkRule(pacer, clock, refreshRate); }});
  return all;
}

std::vector<FrameTimings> simulate(const Run& run, const Contender& contender) {
  Scenario scenario{run.load};
  if (run.refreshRate > 0)
    scenario.display = {.rate = run.refreshRate, .variable = run.variableRefresh, .offers = {run.presentWait, true}};
  const double share = 1 / static_cast<double>(run.submissions);
  scenario.parts.assign(run.submissions - 1, {share, share});
  Simulator simulator(scenario);
  simulator.pacer.setOptions(optionsFor(run, contender, simulator.pacer, simulator));
  return simulator.play(run.frames);
}

std::vector<FrameTimings> runOnVulkan(const Run& run, const Contender& contender, Device& device, GpuLoad& gpu) {
  SystemClock clock;
  Pacer pacer;
  pacer.setOptions(optionsFor(run, contender, pacer, clock));
  if (run.refreshRate <= 0) {
    auto presenter = valueOf(vulkan::Presenter::create(device.host(), {device.queue()}, pacer));
    return loop(run, pacer, gpu, [&](FrameId frame, Duration work) {
      gpu.submit(work, VK_NULL_HANDLE);
      require(presenter.endOffscreen(frame));
    });
  }

  const VirtualDisplay display(device, {.refreshRate = run.refreshRate});
  auto swapchain = valueOf(
      vulkan::Swapchain::create(display.device(), {device.queue(), run.presentWait}, display.surface(), &pacer, {}));
  return loop(run, pacer, gpu, [&](FrameId frame, Duration work) {
    const vulkan::SwapchainImage* image = valueOf(swapchain.acquire(frame));
    gpu.submit(work, image != nullptr ? image->rendered : VK_NULL_HANDLE);
    require(swapchain.present(frame));
  });
}

}  // namespace renderscale::bench
