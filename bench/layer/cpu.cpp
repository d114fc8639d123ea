// renderscale run --scale 2 -- bench-layer-cpu: the processor time that the layer adds on the program's thread, from
// recording to presenting, and what it allocates once warm.
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <ctime>

#include "layer/programs/stage.hpp"
#include "twice.hpp"

using namespace renderscale::bench;
using namespace renderscale::test::plain;

namespace {

constexpr size_t kDraws = 2000;
constexpr int kWarmingRounds = 2;
constexpr int kRounds = 30;
/// A frame also pays for freeing the commands of those before it, so only the last half of a run counts.
constexpr int kRun = 6;

Addresses layer;
std::atomic<size_t> layersAllocations;

enum class Load : uint8_t { None, Draws, DrawsWithSets };

double threadNanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

/// Two sources are drawn, and then read into the picture, through a scissor of one pixel to spare the driver.
class Program {
public:
  Program()
      : stage_(Show{{32, 32}}),
        pipeline_(stage_.gpu.pipeline(kScreenVert, kMirrorFrag, stage_.layout, stage_.picture.pass)) {
    for (size_t i = 0; i < 2; ++i) {
      sources_[i] = stage_.gpu.target(stage_.gpu.image(stage_.picture.size));
      sets_[i] = stage_.gpu.set(stage_.setLayout);
      stage_.gpu.write(sets_[i], sources_[i]);
    }
  }

  double leastOfARun(Load load) {
    std::array<double, kRun> times{};
    for (double& time : times) time = frameNanoseconds(load);
    return *std::min_element(times.begin() + kRun / 2, times.end());
  }

private:
  double frameNanoseconds(Load load) {
    const double start = threadNanoseconds();
    stage_.showFrame([&](VkCommandBuffer commands) {
      for (const Target& source : sources_) stage_.drawFanInto(commands, source);
      inPass(commands, stage_.picture, [&](VkCommandBuffer) {
        const VkRect2D pixel{{}, {1, 1}};
        vkCmdSetScissor(commands, 0, 1, &pixel);
        drawScreen(commands, pipeline_, stage_.layout, sets_[1]);
        for (size_t i = 0; i < kDraws && load != Load::None; ++i) {
          if (load == Load::DrawsWithSets)
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, stage_.layout, 0, 1, &sets_[i % 2], 0,
                                    nullptr);
          vkCmdDraw(commands, 3, 1, 0, 0);
        }
      });
    });
    return threadNanoseconds() - start;
  }

  Stage stage_;
  VkPipeline pipeline_;
  std::array<Target, 2> sources_;
  std::array<VkDescriptorSet, 2> sets_{};
};

}  // namespace

// The layer has its own copy of operator new, which calls this.
extern "C" void* __libc_malloc(size_t size);  // NOLINT(readability-identifier-naming)
extern "C" void* malloc(size_t size) {
  const auto caller = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  if (caller >= layer.first && caller < layer.end) ++layersAllocations;
  return __libc_malloc(size);
}

int main() try {
  const std::array programs{withoutLayer<Program>(), std::make_unique<Program>()};
  layer = layersCode();

  // The least of many frames, in turns, since other processes only ever add to a time.
  std::array<std::array<double, 2>, 3> least{};
  for (auto& times : least) times.fill(1e18);
  size_t whileWarming = 0;
  for (int round = -kWarmingRounds; round < kRounds; ++round) {
    if (round == 0) whileWarming = layersAllocations.exchange(0);
    for (size_t load = 0; load < least.size(); ++load)
      for (size_t i = 0; i < 2; ++i)
        least[load][i] = std::min(least[load][i], programs[i]->leastOfARun(static_cast<Load>(load)));
  }

  const auto print = [](const char* what, double plain, double layered, double target) {
    std::printf("%-30s %9.1f %9.1f %9.1f %9.0f\n", what, plain, layered, layered - plain, target);
  };
  const auto& [frame, draws, withSets] = least;
  std::printf("%-30s %9s %9s %9s %9s\n", "", "plain", "layer", "added", "target");
  print("a draw, ns", (draws[0] - frame[0]) / kDraws, (draws[1] - frame[1]) / kDraws, 40);
  print("with a change of sets, ns", (withSets[0] - frame[0]) / kDraws, (withSets[1] - frame[1]) / kDraws, 100);
  print("a frame of four passes, us", frame[0] / 1000, frame[1] / 1000, 50);
  std::printf("The layer allocated %zu times in its first %d frames, and %zu times in the next %d.\n", whileWarming,
              3 * kRun * kWarmingRounds, layersAllocations.load(), 3 * kRun * kRounds);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
