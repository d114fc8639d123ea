// Hosts that submit as they go, and drivers without present wait, in simulated time.
#include <gtest/gtest.h>

#include <algorithm>

#include "support/pacing/measure.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;

TEST(Parts, LetTheGpuBeginAFrameThatTheCpuIsStillOn) {
  const Scenario scenario{steadyLoad(10, 20), {}, std::vector<Part>(4, {0.2, 0.2})};
  const Summary marked = settled(scenario);
  EXPECT_LT(marked.latencyMs, 1.03 * (2 + 20));
  EXPECT_GT(marked.fps, 0.99 * 50);

  Simulator unmarked(scenario);
  unmarked.marksParts = false;
  EXPECT_GT(measure(unmarked).latencyMs, 28);
}

TEST(Parts, CostNoRateWhenTheFirstIsOnlyAnUpload) {
  for (const double jitter : {0.0, 0.2}) {
    const Summary summary = settled({steadyLoad(10, 20, jitter), {}, {{0.1, 0.01}}});
    EXPECT_GT(summary.fps, 0.97 * 50);
    EXPECT_LT(summary.latencyMs, 1.1 * 30);
  }
}

TEST(Parts, ShortenTheWayToARefresh) {
  const Summary summary = settled({steadyLoad(6, 6), SimulatedDisplay{}, std::vector<Part>(3, {0.25, 0.25})});
  EXPECT_LT(summary.latencyMs, 1.5 + 6 + 1);
  EXPECT_EQ(summary.missed, 0);
}

TEST(Parts, KeepTheRateHoweverManyThereAre) {
  const Summary summary = settled({steadyLoad(30, 40), {}, std::vector<Part>(99, {0.01, 0.01})});
  EXPECT_GT(summary.fps, 0.99 * 25);
  EXPECT_LT(summary.latencyMs, 1.03 * 70);
}

SimulatedDisplay silentDisplay(double rate, uint32_t images = 3) {
  return {.rate = rate, .reportJitter = 300us, .offers = {.acquireFence = true, .images = images}, .images = images};
}

double shareWithin(const std::vector<FrameTimings>& frames, Duration lag) {
  const auto within = std::ranges::count_if(frames, [&](const FrameTimings& frame) { return frame.latency() <= lag; });
  return static_cast<double>(within) / static_cast<double>(frames.size());
}

TEST(WithoutPresentWait, TheRefreshIsFoundAndTheQueueStaysEmpty) {
  for (const double rate : {59.94, 75.0, 144.0}) {
    for (const uint32_t images : {2U, 3U, 5U}) {
      for (const bool blocksInPresent : {false, true}) {
        SCOPED_TRACE(testing::Message() << rate << " Hz, " << images << " images, in present " << blocksInPresent);
        Simulator simulator({steadyLoad(2, 4, 0.1), silentDisplay(rate, images)});
        simulator.scenario.display->blocksInPresent = blocksInPresent;
        simulator.play(kWarmUp);
        const auto frames = simulator.play(20'000);
        EXPECT_GT(shareWithin(frames, 17ms), 0.99);
        EXPECT_LT(summarize(frames, rate).missed, 0.0001);
      }
    }
  }
}

TEST(WithoutPresentWait, ALimiterThatIsALittleFasterThanTheDisplayQueuesNothing) {
  Simulator simulator({steadyLoad(2, 4, 0.1), silentDisplay(59.94)}, {.frameRate = 60});
  simulator.play(4000);  // the queue takes this long to fill
  const auto frames = simulator.play(10'000);
  EXPECT_GT(shareWithin(frames, 17ms), 0.99);
  EXPECT_EQ(summarize(frames, 59.94).missed, 0);
}

TEST(WithoutPresentWait, TheQueueIsEmptyAgainAfterASpike) {
  Simulator simulator({changedLoad(steadyLoad(2, 4), 5, 500, 1), silentDisplay(60)});
  simulator.play(510);
  EXPECT_LT(measure(simulator, 100).latencyMs, 17);
}

TEST(WithoutPresentWait, AnotherDisplayIsFollowedByTheNextProbe) {
  Simulator simulator({steadyLoad(1, 2), silentDisplay(60)});
  for (const double rate : {60, 144, 75, 60, 120}) {
    simulator.scenario.display->rate = rate;
    simulator.play(5000);
    const Summary summary = measure(simulator);
    EXPECT_NEAR(summary.fps, rate, 0.002 * rate);
    EXPECT_LT(summary.latencyMs, 13) << rate;
  }
}

TEST(WithoutPresentWait, AVariableRefreshIsSeldomProbed) {
  Simulator simulator({steadyLoad(2, 4), silentDisplay(60)});
  simulator.scenario.display->variable = true;
  simulator.play(1000);
  const auto frames = simulator.play(10'000);
  EXPECT_GT(shareWithin(frames, 17ms), 0.95);
  EXPECT_GT(summarize(frames).fps, 59.5);
}

TEST(WithoutPresentWait, ADisplayThatKeepsNoSteadyTimeIsSoonLeftAlone) {
  Simulator simulator({steadyLoad(2, 4), silentDisplay(60)});
  const auto aims = [&] { return simulator.pacer.status().refreshPeriod > 0ns; };
  size_t drains = 0;
  for (uint64_t stretch = 0; stretch < 150; ++stretch) {  // two minutes
    simulator.scenario.display->rate = 55 + 5 * noise(stretch);
    for (int frame = 0; frame < 50; ++frame) {
      const bool wasAiming = aims();
      simulator.play(1);
      if (aims() && !wasAiming) ++drains;
    }
  }
  EXPECT_LE(drains, 10);
}

TEST(WithoutPresentWait, APresentThatOnlyWaitsForTheGpuIsNotTakenForADisplay) {
  Simulator clock({steadyLoad(1, 1)});
  Pacer& pacer = clock.pacer;
  pacer.setDisplay({.acquireFence = true});
  const auto play = [&](int frames, Duration gpu) {
    const Time began = clock.now();
    for (int i = 0; i < frames; ++i) {
      const FrameId frame = pacer.beginFrame();
      clock.pass(4ms);
      pacer.waitToPresent(pacer.submitted(frame));
      clock.pass(gpu);
      pacer.gpuFinished(frame);
      pacer.blockedSince(frame, clock.now() - gpu);
    }
    return clock.now() - began;
  };
  play(kWarmUp, 12ms);
  EXPECT_EQ(play(1000, 3ms), 1000 * 7ms);
}

}  // namespace
}  // namespace renderscale::test
