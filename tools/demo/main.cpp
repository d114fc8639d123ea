#include <cstdio>
#include <cstdlib>

#include "app/headless.hpp"
#include "app/history.hpp"
#include "app/interactive.hpp"
#include "arguments.hpp"

namespace renderscale::demo {
namespace {

constexpr Extent kWindowSize{1280, 720};

/// The first half of the frames is left out, as a warm-up.
void printTimings(Session& session, uint32_t frames) {
  session.gpu().waitIdle();
  session.pacer().waitForGpu(frames);  // ids count from 1
  const History history(session.pacer(), std::min<size_t>(frames / 2, kFrameHistory));
  if (history.frameTimes.empty()) {
    std::puts("too few frames to time: raise --frames");
    return;
  }
  std::printf("%.1f frames/s; latency %.1f ms, 95%% within %.1f ms; %.0f%% uneven; added load %.1f ms; on %s\n",
              framesPerSecond(history.frameTimes), percentile(history.latencies, 0.5),
              percentile(history.latencies, 0.95), unevenPercent(history.frameTimes),
              session.load().measuredMilliseconds(), session.gpu().properties().deviceName);
}

void runHeadless(const Arguments& arguments) {
  const Device device(std::nullopt);
  Headless demo(device.handles(), arguments.game);
  const uint32_t frames = arguments.frames.value_or(Headless::kSettlingFrames);
  for (uint32_t frame = 0; frame < frames; ++frame) demo.frame(arguments.settings);
  if (arguments.listsTextures) print(demo.session().diagnosis());
  if (arguments.screenshot.empty()) return printTimings(demo.session(), frames);
  demo.screenshot(arguments.crop, arguments.window).savePng(arguments.screenshot);
}

void runInWindow(const Arguments& arguments) {
  const Window window(arguments.window.value_or(kWindowSize));
  const Device device(Window::support());
  Interactive demo(window, device.handles(), arguments.game, arguments.settings);
  uint32_t frames = 0;
  while (frames != arguments.frames && demo.frame()) ++frames;
  if (arguments.listsTextures) print(demo.session().diagnosis());
  if (arguments.frames) printTimings(demo.session(), frames);
}

}  // namespace
}  // namespace renderscale::demo

int main(int argc, char** argv) {
  using namespace renderscale::demo;
  try {
    if (const auto arguments = parseArguments(argc, argv))
      (arguments->headless ? runHeadless : runInWindow)(*arguments);
    return EXIT_SUCCESS;
  } catch (const BadRules& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "renderscale-demo: error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
