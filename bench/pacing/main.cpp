// Input lag, frame rate and evenness under one load, for every pacing mode and for DXVK's rule.
#include <sched.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "bench/pacing/runs.hpp"
#include "support/pacing/summary.hpp"

namespace renderscale::bench {
namespace {

using namespace test;
using Json = nlohmann::ordered_json;

/// Queues fill, and the pacer gets to know the load and the display.
constexpr size_t kWarmUpFrames = 40;
/// A change of load comes this far into the measured frames.
constexpr size_t kChangeFrame = 10;

struct Settings {
  double cpuMs = 10;
  double gpuMs = 20;
  double jitter = 0;
  double step = 1;
  double spike = 1;
  size_t frames = 150;
  double refreshRate = 0;
  double frameRate = 0;
  size_t submissions = 1;
  bool variable = false;
  bool noPresentWait = false;
  bool simulate = false;
  bool json = false;
  std::string trace;
};

void describe(CLI::App& app, Settings& settings) {
  app.option_defaults()->always_capture_default();
  app.add_option("--cpu-ms", settings.cpuMs, "CPU time of a frame")->check(CLI::Range(0.0, 200.0));
  app.add_option("--gpu-ms", settings.gpuMs, "GPU time of a frame")->check(CLI::Range(0.1, 200.0));
  app.add_option("--jitter", settings.jitter, "Share by which each varies either way")->check(CLI::Range(0.0, 1.0));
  app.add_option("--step", settings.step, "Multiplies the load from the 10th frame on")->check(CLI::Range(0.1, 10.0));
  app.add_option("--spike", settings.spike, "Multiplies the load of the 10th frame")->check(CLI::Range(0.1, 10.0));
  app.add_option("--frames", settings.frames, "Frames measured for each mode")->check(CLI::Range(20, 1'000'000));
  app.add_option("--refresh-hz", settings.refreshRate, "Adds a simulated FIFO display")->check(CLI::Range(0.0, 500.0));
  auto* simulate = app.add_flag("--simulate", settings.simulate, "Simulates the CPU, the GPU and time itself");
  app.add_option("--frame-rate", settings.frameRate, "Sets the limiter")->check(CLI::Range(0.0, 1000.0));
  app.add_option("--submissions", settings.submissions, "Splits each frame's work")
      ->check(CLI::Range(1, 100))
      ->needs(simulate);
  app.add_flag("--variable", settings.variable, "Makes the display's refresh variable")->needs(simulate);
  app.add_flag("--no-present-wait", settings.noPresentWait, "Leaves only the acquire fence");
  app.add_flag("--json", settings.json, "Prints JSON in place of a table");
  app.add_option("--trace", settings.trace, "Writes each frame's times to this file, for plot.gp");
}

Run makeRun(const Settings& settings) {
  constexpr size_t kChange = kWarmUpFrames + kChangeFrame;
  const Load steady = steadyLoad(settings.cpuMs, settings.gpuMs, settings.jitter);
  return {changedLoad(changedLoad(steady, settings.step, kChange), settings.spike, kChange, 1),
          kWarmUpFrames + settings.frames,
          settings.refreshRate,
          !settings.noPresentWait,
          settings.variable,
          settings.frameRate,
          settings.submissions};
}

Json figures(std::span<const FrameTimings> frames, const Settings& settings) {
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
  const Summary summary = summarize(frames, settings.refreshRate);
  Json json{{"latency_ms", rounded(summary.latencyMs)},
            {"fps", rounded(summary.fps)},
            {"uneven_frames", summary.uneven},
            {"cpu_ms", rounded(summary.cpuMs)},
            {"gpu_ms", rounded(summary.gpuMs)},
            {"latency_over_work", rounded(summary.latencyMs / (summary.cpuMs + summary.gpuMs))},
            {"gpu_busy_percent", rounded(100 * summary.gpuBusy)}};
  if (settings.refreshRate > 0 && settings.frameRate == 0) json["missed_percent"] = rounded(100 * summary.missed);
  if (settings.step != 1 || settings.spike != 1) {
    const Summary afterChange = summarize(frames.subspan(kChangeFrame - 1), settings.refreshRate);
    json["late_frames"] = afterChange.late;
    json["settled_after"] = afterChange.settledAfter;
  }
  return json;
}

/// A block for each mode, under its name. A line has a frame's latency and its distance from the one before, in ms.
void writeTrace(std::ostream& out, const std::string& mode, std::span<const FrameTimings> frames) {
  out << mode << '\n';
  std::optional<Time> previous;
  for (const FrameTimings& frame : frames) {
    if (!frame.latency()) continue;
    const Time end = *frame.end();
    if (previous) out << toMs(*frame.latency()) << ' ' << toMs(end - *previous) << '\n';
    previous = end;
  }
  out << "\n\n";
}

/// lavapipe stands for a GPU only if it works beside the game, not in turns with it. So it gets one thread, and the
/// threads that `open` starts get a core that this thread then keeps off.
void openApart(const std::function<void()>& open) {
  setenv("LP_NUM_THREADS", "1", /*replace=*/0);
  cpu_set_t ours;
  if (sched_getaffinity(0, sizeof(ours), &ours) != 0 || CPU_COUNT(&ours) < 2) return open();
  const auto core = static_cast<size_t>(sched_getcpu());
  cpu_set_t drivers{};
  CPU_SET(core, &drivers);
  CPU_CLR(core, &ours);
  sched_setaffinity(0, sizeof(drivers), &drivers);
  open();
  sched_setaffinity(0, sizeof(ours), &ours);
}

Json measure(const Settings& settings) {
  std::ofstream trace;
  if (!settings.trace.empty()) trace.open(settings.trace);
  if (!trace) throw std::runtime_error("cannot write " + settings.trace);

  std::optional<Device> device;
  std::optional<GpuLoad> gpu;
  if (!settings.simulate) {
    openApart([&] { gpu.emplace(device.emplace(Validation::Off)).calibrate(fromMs(settings.gpuMs)); });
  }

  const Run run = makeRun(settings);
  Json result{{"device", device ? device->properties().deviceName : "simulated"},
              {"display", run.refreshRate > 0 ? "simulated" : "none"}};
  for (const Contender& contender : contenders(run.refreshRate)) {
    const auto frames = device ? runOnVulkan(run, contender, *device, *gpu) : simulate(run, contender);
    const auto measured = std::span(frames).subspan(kWarmUpFrames);
    result["modes"][contender.name] = figures(measured, settings);
    if (trace.is_open()) writeTrace(trace, contender.name, measured);
  }
  return result;
}

void printTable(const Json& result) {
  std::printf("device: %s; display: %s\n%-18s", result["device"].get<std::string>().c_str(),
              result["display"].get<std::string>().c_str(), "mode");
  for (const auto& column : result["modes"].front().items()) std::printf(" %7s", column.key().c_str());
  for (const auto& mode : result["modes"].items()) {
    std::printf("\n%-18s", mode.key().c_str());
    for (const auto& column : mode.value().items()) {
      std::printf(" %*g", std::max(7, static_cast<int>(column.key().size())), column.value().get<double>());
    }
  }
  std::printf("\n");
}

}  // namespace
}  // namespace renderscale::bench

int main(int argc, char** argv) try {
  using namespace renderscale::bench;
  CLI::App app("Measures input lag and frame rate for every pacing mode.");
  Settings settings;
  describe(app, settings);
  CLI11_PARSE(app, argc, argv);
  const Json result = measure(settings);
  if (settings.json) {
    std::puts(result.dump(2).c_str());
  } else {
    printTable(result);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
