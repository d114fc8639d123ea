// What the pacer achieves, in simulated time.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/pacing/dxvk_rule.hpp"
#include "support/pacing/measure.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;
using enum PacingMode;
using Frames = std::vector<FrameTimings>;

constexpr SimulatedDisplay k60Hz{};

std::vector<double> startGapsMs(const Frames& frames) {
  std::vector<double> gaps;
  for (size_t i = 1; i < frames.size(); ++i) gaps.push_back(toMs(*frames[i].input - *frames[i - 1].input));
  return gaps;
}

TEST(Modes, HaveTheirKnownLagAndRate) {
  struct Row {
    PacingMode mode;
    double gpuLimitedMs, gpuLimitedFps, displayLimitedMs;
  };
  for (const Row& row :
       {Row{FramesInFlight, 60, 50, 50}, {WaitAtPresent, 40, 50, 33.3}, {WaitBeforeInput, 30, 33.3, 16.7}}) {
    SCOPED_TRACE(name(row.mode));
    const Summary gpuLimited = settled({steadyLoad(10, 20)}, {row.mode, 3});
    EXPECT_NEAR(gpuLimited.latencyMs, row.gpuLimitedMs, 0.1);
    EXPECT_NEAR(gpuLimited.fps, row.gpuLimitedFps, 0.1);
    EXPECT_NEAR(settled({steadyLoad(2, 4), k60Hz}, {row.mode, 3}).latencyMs, row.displayLimitedMs, 0.1);
  }
  EXPECT_GT(settled({steadyLoad(10, 20)}, {Off}).latencyMs, 1000);
}

TEST(Modes, SwitchWhileRunning) {
  Simulator simulator({steadyLoad(10, 20)});
  for (const auto& [mode, latencyMs] : {std::pair{FramesInFlight, 60},
                                        {JustInTime, 30},
                                        {WaitAtPresent, 40},
                                        {WaitBeforeInput, 30},
                                        {JustInTime, 30}}) {
    simulator.pacer.setOptions({mode, 3});
    simulator.play(10);
    EXPECT_NEAR(measure(simulator, 50).latencyMs, latencyMs, 0.6) << name(mode);
  }
}

TEST(Modes, HoldBackAHostThatMarksNoInput) {
  for (const auto& [mode, latencyMs] : {std::pair{JustInTime, 40}, {FramesInFlight, 60}, {WaitBeforeInput, 30}}) {
    Simulator simulator({steadyLoad(10, 20)}, {mode, 3});
    simulator.marksInput = false;
    EXPECT_NEAR(measure(simulator).latencyMs, latencyMs, 0.1);
    EXPECT_EQ(simulator.pacer.status().mode, mode == JustInTime ? WaitAtPresent : mode);
  }
}

TEST(JustInTime, ReachesTheFloorWhenTheGpuIsTheLimit) {
  const Summary steady = settled({steadyLoad(10, 20)});
  EXPECT_LT(steady.latencyMs, 1.03 * 30);
  EXPECT_GT(steady.fps, 0.98 * 50);
  const Summary jittery = settled({steadyLoad(10, 20, 0.2)});
  EXPECT_LT(jittery.latencyMs, 1.10 * 30);
  EXPECT_GT(jittery.fps, 0.96 * 50);
}

TEST(JustInTime, ReachesTheFloorWhenTheDisplayIsTheLimit) {
  const Summary summary = settled({steadyLoad(2, 4), k60Hz});
  EXPECT_LT(summary.worstLatencyMs, 8);
  EXPECT_EQ(summary.missed, 0);
}

/// Lag may exceed the work by this many refreshes.
void expectUnpacedRateUnderAnyLoad(const std::optional<SimulatedDisplay>& display, double statedRate,
                                   double refreshes) {
  for (const double cpuMs : {1, 6, 12, 15, 18, 33}) {
    for (const double gpuMs : {1, 6, 12, 15, 18, 33}) {
      SCOPED_TRACE(testing::Message() << "CPU " << cpuMs << ", GPU " << gpuMs);
      const Scenario scenario{steadyLoad(cpuMs, gpuMs, 0.1), display};
      const Summary paced = settled(scenario, {.refreshRate = statedRate}, 300);
      // Within 2% of a refresh, only a queue could absorb the jitter.
      const bool onTheEdge = display && std::abs(std::max(cpuMs, gpuMs) * display->rate - 1000) < 20;
      EXPECT_GT(paced.fps, (onTheEdge ? 0.92 : 0.96) * settled(scenario, {Off}, 300).fps);
      EXPECT_LT(paced.latencyMs, 1.25 * (cpuMs + gpuMs) + (display ? refreshes * 1000 / display->rate : 0));
    }
  }
}

TEST(JustInTime, KeepsTheUnpacedRateUnderAnyLoad) {
  expectUnpacedRateUnderAnyLoad({}, 0, 0);
  for (const double rate : {30, 60, 144}) {
    for (const double stated : {0.0, rate}) {
      SCOPED_TRACE(testing::Message() << rate << " Hz, stated " << stated);
      expectUnpacedRateUnderAnyLoad({{.rate = rate}}, stated, 1);
      expectUnpacedRateUnderAnyLoad({{.rate = rate, .variable = true}}, stated, 1);
      expectUnpacedRateUnderAnyLoad({{.rate = rate, .variable = true, .lead = 3ms}}, stated, 2);
      expectUnpacedRateUnderAnyLoad({{.rate = rate, .lead = 3ms}}, stated, 2);
      expectUnpacedRateUnderAnyLoad({{.rate = rate, .offers = {.acquireFence = true}}}, stated, 3);
    }
  }
}

TEST(JustInTime, SettlesAfterAChangeOfLoadWithNoMoreLateFramesThanDxvksRule) {
  for (const Scenario& base : {Scenario{steadyLoad(10, 20)}, {steadyLoad(2, 4), k60Hz}}) {
    for (const auto& [factor, count] : {std::pair{2.0, SIZE_MAX}, {0.5, SIZE_MAX}, {3.0, 1}}) {
      SCOPED_TRACE(testing::Message() << "display " << base.display.has_value() << ", load x" << factor);
      const Scenario scenario{changedLoad(base.load, factor, kWarmUp + 1, count), base.display};
      Simulator baseline(scenario);
      baseline.pacer.setOptions(dxvkRule(baseline.pacer, baseline, base.display ? base.display->rate : 0));
      baseline.play(kWarmUp);
      const Summary ours = settled(scenario);
      EXPECT_LE(ours.settledAfter, 10);
      EXPECT_LE(ours.late, measure(baseline).late);
    }
  }
}

TEST(JustInTime, LearnsHowEarlyACompositorTakesItsFrame) {
  for (const double leadMs : {2, 7, 20}) {
    Simulator simulator({steadyLoad(2, 4, 0.1), SimulatedDisplay{.lead = fromMs(leadMs)}});
    simulator.play(kWarmUp);
    const Summary summary = measure(simulator, 10'000);
    EXPECT_LT(summary.missed, 0.001) << leadMs;
    EXPECT_LT(summary.latencyMs, 9 + 1.3 * leadMs);
  }
}

TEST(JustInTime, AddsNoLagForFramesThatTheDisplayDelaysAtRandom) {
  for (const double delays : {0.005, 0.01, 0.05}) {
    for (const double jitter : {0.0, 0.1}) {
      for (const double leadMs : {0, 7}) {
        SCOPED_TRACE(testing::Message() << delays << " delayed, jitter " << jitter << ", lead " << leadMs);
        Simulator simulator({steadyLoad(2, 4, jitter), SimulatedDisplay{.lead = fromMs(leadMs), .delays = delays}});
        simulator.play(10'000);
        const Summary summary = measure(simulator, 3000);
        EXPECT_LT(summary.latencyMs, 9 + 1.3 * leadMs);
        EXPECT_LT(summary.missed, 2 * delays);
      }
    }
  }
}

TEST(JustInTime, TakesBackALeadThatWasNotWhatEndedTheMisses) {
  for (const size_t frames : {8U, 15U, 300U}) {
    Simulator simulator({steadyLoad(2, 4), k60Hz}, {.refreshRate = 60});
    simulator.play(kWarmUp);
    simulator.scenario.display->delays = 1;
    simulator.play(frames);
    simulator.scenario.display->delays = 0;
    simulator.play(150);
    EXPECT_LT(measure(simulator, 100).latencyMs, 9) << frames;
  }
}

TEST(JustInTime, DoesNotMistakeUnevenReportsForALateDisplay) {
  for (const Duration jitter : {100us, 300us, 600us, 1000us, 2000us}) {
    const Summary summary = settled({steadyLoad(2, 4), SimulatedDisplay{.reportJitter = jitter}}, {}, 20'000);
    EXPECT_LT(summary.latencyMs, 8.5) << toMs(jitter);
    EXPECT_LT(summary.missed, 0.001) << toMs(jitter);
  }
}

TEST(JustInTime, FollowsAWindowToAnotherDisplay) {
  Simulator simulator({steadyLoad(1, 2, 0.1), k60Hz});
  for (const double rate : {60, 144, 120, 60, 120, 30, 75}) {
    simulator.scenario.display->rate = rate;
    simulator.pacer.setDisplay(k60Hz.offers);
    simulator.play(kWarmUp);
    const Summary summary = measure(simulator, 300);
    EXPECT_NEAR(summary.fps, rate, 0.01 * rate);
    EXPECT_LT(summary.latencyMs, 6) << rate;
  }
}

TEST(JustInTime, KeepsTheRateWhenTheGpuSlowsDownUnderLightLoad) {
  Simulator simulator({changedLoad(steadyLoad(2, 4, 0.05), 3, kWarmUp + 1), k60Hz});
  simulator.play(kWarmUp);
  EXPECT_LE(measure(simulator).late, 2);
}

TEST(JustInTime, WidensItsMarginWhileTheGpusClockSwingsAndNarrowsItAfterwards) {
  const auto swinging = [](size_t frame) { return Work{2ms, frame / 20 % 2 == 1 ? 12ms : 4ms}; };
  Simulator simulator({swinging, k60Hz});
  simulator.play(kWarmUp);
  EXPECT_LT(measure(simulator, 3000).missed, 0.005);
  simulator.scenario.load = steadyLoad(2, 4);
  simulator.play(700);
  EXPECT_LT(measure(simulator).latencyMs, 8);
}

TEST(Limiter, KeepsTheSlowerOfGuestAndDisplayWithNoGrowthInLag) {
  const SimulatedDisplay displays[] = {{.rate = 59.94},
                                       {.rate = 60},
                                       {.rate = 144},
                                       {.rate = 144, .variable = true},
                                       {.rate = 144, .variable = true, .lead = 3ms}};
  for (SimulatedDisplay display : displays) {
    for (const double guestRate : {30.0, 59.94, 60.0, 60.06}) {
      for (const double statedRate : {0.0, std::floor(display.rate)}) {
        SCOPED_TRACE(testing::Message() << guestRate << " on " << display.rate << ", variable " << display.variable
                                        << ", stated " << statedRate);
        display.reportJitter = 300us;
        Simulator simulator({steadyLoad(3, 6, 0.2), display}, {.frameRate = guestRate, .refreshRate = statedRate});
        simulator.play(kWarmUp);
        const Summary whole = measure(simulator, 4000);
        const double slower = std::min(guestRate, display.rate);
        EXPECT_NEAR(whole.fps, slower, 0.001 * slower);
        EXPECT_LT(whole.latencyMs, 13 + toMs(display.lead));
        EXPECT_LT(measure(simulator, 100).latencyMs, 13 + toMs(display.lead));
      }
    }
  }
}

TEST(Limiter, DoesNotDriftInAnyMode) {
  for (const PacingMode mode : {Off, FramesInFlight, WaitAtPresent, WaitBeforeInput, JustInTime}) {
    for (const bool marksInput : {true, false}) {
      Simulator simulator({steadyLoad(5, 9, 0.3)}, {.mode = mode, .frameRate = 60 * 1.001});
      simulator.marksInput = marksInput;
      EXPECT_NEAR(measure(simulator, 5000).fps, 60.06, 0.006) << name(mode) << marksInput;
    }
  }
}

TEST(Limiter, MakesUpNothingAfterAStall) {
  Simulator simulator({steadyLoad(1, 1)}, {.frameRate = 50});
  simulator.play(10);
  simulator.pass(1s);
  EXPECT_EQ(std::ranges::min(startGapsMs(simulator.play(20))), 20);
}

TEST(Queue, StaysBoundedWhenAcquireNeverBlocks) {
  const Scenario slowGpu{steadyLoad(1, 300)};
  const Scenario slowDisplay{steadyLoad(1, 1), SimulatedDisplay{.rate = 20, .images = 0}};
  for (const PacingMode mode : {FramesInFlight, WaitAtPresent, WaitBeforeInput, JustInTime}) {
    EXPECT_LE(settled(slowGpu, {mode}, 50).worstLatencyMs, 2 * 300) << name(mode);
    if (mode == FramesInFlight) continue;  // it watches only the GPU
    EXPECT_LE(settled(slowDisplay, {mode}).worstLatencyMs, 2 * 50) << name(mode);
  }
}

TEST(HiddenWindow, GivesFiniteWaitsASteadyRateAndNoBurstAfterwards) {
  for (const PacingMode mode : {WaitAtPresent, WaitBeforeInput, JustInTime}) {
    SCOPED_TRACE(name(mode));
    Simulator simulator({steadyLoad(2, 4), k60Hz}, {mode});
    simulator.play(kWarmUp);
    simulator.reports = Reports::Hidden;
    EXPECT_LT(std::ranges::max(startGapsMs(simulator.play(10))), toMs(kDisplayTimeout) + 17);
    for (const double gapMs : startGapsMs(simulator.play(5 * 60))) ASSERT_NEAR(gapMs, 16.67, 0.01);
    EXPECT_EQ(simulator.pacer.status().fault, PresentWaitFault::Missing);

    simulator.reports = Reports::Honest;
    const Frames after = simulator.play(60);
    EXPECT_GT(*after.back().input - *after.front().input, 57 * 16'667us);
    EXPECT_EQ(simulator.pacer.status().signal, PacingSignal::PresentWait);
    EXPECT_EQ(measure(simulator).missed, 0);
  }
}

TEST(PresentWait, FallsBackToFencesWhileItIsBrokenAndSaysWhy) {
  for (const auto& [reports, fault] :
       {std::pair{Reports::Dropped, PresentWaitFault::Missing}, {Reports::AtOnce, PresentWaitFault::Early}}) {
    Simulator simulator({steadyLoad(2, 4), k60Hz});
    simulator.play(kWarmUp);
    simulator.reports = reports;
    simulator.play(20);
    EXPECT_EQ(simulator.pacer.status().fault, fault);
    EXPECT_EQ(simulator.pacer.status().signal, PacingSignal::AcquireFence);
    const Summary broken = measure(simulator);
    EXPECT_EQ(broken.missed, 0);
    EXPECT_LT(broken.worstLatencyMs, 51);

    simulator.reports = Reports::Honest;
    simulator.play(kWarmUp);
    EXPECT_EQ(simulator.pacer.status().fault, PresentWaitFault::None);
    EXPECT_LT(measure(simulator).latencyMs, 8);
  }
}

TEST(VsyncTimer, StartsTheGuestJustInTime) {
  // The two threads' 2 x 12 ms overlap, or 60 frames a second would be out of reach.
  Simulator simulator({steadyLoad(12, 5), SimulatedDisplay{.rate = 59.94, .images = 0}}, {.frameRate = 60});
  simulator.emulate(kWarmUp);
  const Summary summary = summarize(simulator.emulate(3000), 59.94);
  EXPECT_LT(summary.missed, 0.001);
  EXPECT_LT(summary.latencyMs, 29 + 2);
}

TEST(VsyncTimer, SlowsDownToTheGpu) {
  Simulator simulator({steadyLoad(5, 25)}, {.frameRate = 60});
  simulator.emulate(kWarmUp);
  const Summary summary = summarize(simulator.emulate(500));
  EXPECT_NEAR(summary.fps, 40, 0.1);
  EXPECT_LT(summary.latencyMs, 1.03 * 35);
}

TEST(VsyncTimer, KeepsItsRateForAGuestThatDrawsSeldomOrNever) {
  for (const PacingMode mode : {FramesInFlight, WaitAtPresent, JustInTime}) {
    for (const size_t stride : {2U, 3U, 1000U}) {
      Simulator simulator({steadyLoad(3, 22), SimulatedDisplay{.images = 0}}, {.mode = mode, .frameRate = 60});
      simulator.emulate(60, {.cycle = stride});
      const Time began = simulator.now();
      simulator.emulate(600, {.cycle = stride});
      EXPECT_NEAR(toMs(simulator.now() - began), 10'000, 120) << name(mode) << ", every " << stride;
    }
  }
}

void expectSteadyVsyncs(Guest guest, double frameRate) {
  for (const PacingMode mode : {FramesInFlight, WaitAtPresent, WaitBeforeInput, JustInTime}) {
    for (const bool presentWait : {true, false}) {
      SCOPED_TRACE(testing::Message() << name(mode) << ", present wait " << presentWait << ", draws " << guest.draws
                                      << " of " << guest.cycle << ", flips after " << guest.flipsAfter);
      Simulator simulator({steadyLoad(1, 4), SimulatedDisplay{.offers = {.presentWait = presentWait}, .images = 0}},
                          {.mode = mode, .frameRate = frameRate, .refreshRate = 60});
      simulator.emulate(kWarmUp + 1201, guest);
      const auto times = std::span(simulator.vsyncTimes).subspan(kWarmUp);
      EXPECT_NEAR(toMs(times.back() - times.front()), 20'000, 40);
      EXPECT_EQ(std::ranges::adjacent_find(times, [](Time a, Time b) { return b - a > 30ms; }), times.end());
    }
  }
}

TEST(VsyncTimer, KeepsItsRateForAGuestThatPausesNowAndThen) {
  for (const size_t idle : {1U, 2U, 3U, 10U}) expectSteadyVsyncs({.cycle = 40, .draws = 40 - idle}, 60);
}

TEST(VsyncTimer, KeepsItsRateForAGuestThatFlipsAtALaterVsync) {
  for (const size_t vsyncs : {1U, 2U}) expectSteadyVsyncs({.flipsAfter = vsyncs}, 60);
}

TEST(VsyncTimer, KeepsTheDisplaysRateForAGuestWithNoLimitThatDrawsNothing) { expectSteadyVsyncs({.draws = 0}, 0); }

TEST(VsyncTimer, SlowsDownToTheThreadThatSubmits) {
  for (const double cpuMs : {20, 40}) {
    Simulator simulator({steadyLoad(cpuMs, 4)}, {.frameRate = 60});
    const Frames frames = simulator.emulate(500);
    const Summary summary = summarize(std::span(frames).subspan(kWarmUp));
    EXPECT_NEAR(summary.fps, 1000 / cpuMs, 0.5);
    EXPECT_LT(summary.worstLatencyMs, 3 * cpuMs + 5);
  }
}

}  // namespace
}  // namespace renderscale::test
