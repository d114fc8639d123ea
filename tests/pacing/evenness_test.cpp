// Frames are shown as evenly as the display allows, in simulated time.
#include <gtest/gtest.h>

#include <cmath>

#include "support/pacing/measure.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;

struct Rates {
  double guest;
  double display;
};

TEST(Evenness, OnASteadyRefreshIsThatWhichDriftAllows) {
  constexpr double kNtsc = 60 / 1.001;
  for (const Rates rates : {Rates{kNtsc, 60}, {kNtsc, 120}, {kNtsc, 144}, {30, kNtsc}, {60, 240}, {50, 100.1}}) {
    for (const bool presentWait : {true, false}) {
      for (const auto& [cpuMs, gpuMs] : {std::pair{1, 2}, {3, 6}, {8, 4}}) {
        for (const double stated : {0.0, std::floor(rates.display)}) {
          SCOPED_TRACE(testing::Message() << rates.guest << " on " << rates.display << ", present wait " << presentWait
                                          << ", CPU " << cpuMs << ", stated " << stated);
          const SimulatedDisplay display{.rate = rates.display, .reportJitter = 200us, .offers = {presentWait, true}};
          constexpr size_t kFrames = 6000;
          const Summary summary = settled({steadyLoad(cpuMs, gpuMs, 0.2), display},
                                          {.frameRate = rates.guest, .refreshRate = stated}, kFrames);
          const double refreshes = rates.display / rates.guest;
          const double forced = kFrames * std::abs(refreshes - std::round(refreshes));
          EXPECT_LE(summary.uneven, 1.25 * forced + 2);
          EXPECT_NEAR(summary.fps, rates.guest, 0.02);
        }
      }
    }
  }
}

TEST(Evenness, OnAVariableRefreshIsWithinAMillisecond) {
  for (const double rate : {30.0, 48.0, 60.0, 100.0}) {
    for (const DisplayState offers : {DisplayState{true, true}, {false, true}, {}}) {
      for (const Duration lead : {0ms, 1ms, 3ms}) {
        for (const double share : {0.3, 0.8}) {
          for (const double stated : {0, 144}) {
            SCOPED_TRACE(testing::Message() << rate << " fps, present wait " << offers.presentWait << ", lead "
                                            << toMs(lead) << ", load " << share << ", stated " << stated);
            const double workMs = share * 1000 / rate;
            const SimulatedDisplay display{144, true, lead, 200us, 0, offers};
            const Summary summary = settled({steadyLoad(workMs / 3, 2 * workMs / 3, 0.2), display},
                                            {.frameRate = rate, .refreshRate = stated});
            EXPECT_LE(summary.uneven, 20);
            EXPECT_NEAR(summary.fps, rate, 0.05);
            EXPECT_LT(summary.latencyMs, 1.35 * workMs + toMs(lead));
          }
        }
      }
    }
  }
}

TEST(Evenness, CostsNoLagUnderASteadyLoad) {
  const Scenario scenario{steadyLoad(2, 4), SimulatedDisplay{.rate = 144, .variable = true}};
  EXPECT_LT(settled(scenario, {.frameRate = 60}).latencyMs, 1.03 * 6);
}

TEST(Evenness, CostsNoRateWhenTheCpuAndTheGpuMustOverlap) {
  for (const double eachMs : {7.5, 8.2, 10.0, 14.0}) {
    for (const SimulatedDisplay display : {SimulatedDisplay{.rate = 144, .variable = true}, {.rate = 120}}) {
      EXPECT_NEAR(settled({steadyLoad(eachMs, eachMs, 0.1), display}, {.frameRate = 60}).fps, 60, 0.1) << eachMs;
    }
  }
}

}  // namespace
}  // namespace renderscale::test
