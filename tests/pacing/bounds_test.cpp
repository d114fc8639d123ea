// No order of events makes a wait outlast its documented limit.
#include <gtest/gtest.h>

#include <array>

#include "support/pacing/measure.hpp"
#include "support/pacing/observe.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;

/// Calls the pacer at random, and checks each wait. Nothing happens during one, so it must end by itself.
class RandomHost {
public:
  explicit RandomHost(uint64_t seed) : seed_(seed << 32) {
    // Half of the hosts begin well, so that the pacer has a refresh to aim at.
    if (seed % 2 == 0) return;
    pacer_.setDisplay({.presentWait = seed % 4 == 1, .acquireFence = true});
    clock_.play(50);
    clock_.pass(60ms);
  }

  void step() {
    const FrameId newest = latest(pacer_).id;
    const FrameId frame = newest - pick<FrameId>({0, 0, 0, 0, 1, 1, 2, 5});
    switch (below(16)) {
      case 0:
      case 1: return expectBounded("beginFrame", [&] { pacer_.beginFrame(); });
      case 2: return expectBounded("the timer", [&] { beginByTimer(); });
      case 3: return expectBounded("waitToPresent", [&] { pacer_.waitToPresent(frame); });
      case 4: return expectBounded("waitForGpu", [&] { pacer_.waitForGpu(frame); });
      case 5:
      case 6: return static_cast<void>(pacer_.submitted(below(8) == 0 ? kUnmarkedFrame : frame));
      case 7:
      case 8: return pacer_.gpuFinished(frame, someTime());
      case 9: return pacer_.displayed(frame, someTime());
      case 10: return pacer_.blockedSince(frame, someTime().value_or(clock_.now() - 9ms));
      case 11: return below(2) == 0 ? pacer_.skipFrame(frame) : pacer_.discarded(frame);
      case 12: return pacer_.submittedPart(frame) ? void() : pacer_.partFinished(frame, someTime());
      case 13: return below(4) == 0 ? changeSettings() : void();
      default: return clock_.pass(pick<Duration>({0ms, 1ms, 4ms, 17ms, 90ms, 3s, 3s, 1h}));
    }
  }

private:
  size_t below(size_t count) { return static_cast<size_t>(noise(++seed_) * static_cast<double>(count)); }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::optional<Time> someTime() {
    const Time now = clock_.now();
    return pick<std::optional<Time>>(
        {{}, {}, {}, now - 5ms, now - 30s, now + 5ms, now + 30s, Time::min(), Time::max()});
  }

  void changeSettings() {
    if (below(2) == 0) return pacer_.setDisplay({below(2) == 0, below(2) == 0, below(4) == 0, pick({0U, 2U, ~0U})});
    const auto mode = below(2) == 0 ? PacingMode::JustInTime : static_cast<PacingMode>(below(6));
    pacer_.setOptions({mode, pick({1U, 3U}), pick({0.0, 0.0, 60.0, 5.0}), pick({0.0, 60.0, 1.0})});
    if (const double rate = pacer_.options().frameRate; rate > 0) {
      longestInterval_ = std::max(longestInterval_, fromMs(1000 / rate));
    }
  }

  void beginByTimer() {
    while (pacer_.nextFrameStart() > clock_.now()) clock_.pass(pacer_.nextFrameStart() - clock_.now());
    pacer_.beginFrameNow();
  }

  void expectBounded(const char* what, const std::function<void()>& wait) {
    const Duration timeout = pacer_.status().framesOnGpu > 0 ? kGpuTimeout : kDisplayTimeout;
    const Time began = clock_.now();
    wait();
    EXPECT_LE(toMs(clock_.now() - began), toMs(std::max(timeout, longestInterval_ + kDisplayTimeout / 2))) << what;
  }

  uint64_t seed_;
  Simulator clock_{{steadyLoad(2, 4), SimulatedDisplay{}}};
  Pacer& pacer_ = clock_.pacer;
  Duration longestInterval_{};
};

TEST(Bounds, HoldForAnyOrderOfEvents) {
  for (uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomHost host(seed);
    for (int step = 0; step < 300; ++step) host.step();
  }
}

struct Stalls : testing::Test {
  Duration timeToBegin() {
    const Time called = clock.now();
    frame = pacer.beginFrame();
    return clock.now() - called;
  }

  Simulator clock{{steadyLoad(1, 1)}};
  Pacer& pacer = clock.pacer;
  FrameId frame = 0;
};

TEST_F(Stalls, OfTheGpuDoNotLengthenTheWaitForAFrameThatIsNeverSubmitted) {
  for (int i = 0; i < 2; ++i) {
    pacer.submitted(frame = pacer.beginFrame());
    clock.pass(3s);
    pacer.gpuFinished(frame);
  }
  EXPECT_EQ(timeToBegin(), 0ms);
  EXPECT_EQ(timeToBegin(), kDisplayTimeout);
}

TEST_F(Stalls, ThatNeverEndCostAtMostASecondAFrame) {
  clock.scenario.load = steadyLoad(1, 500);
  clock.play(10);
  clock.pass(2s);
  for (int i = 0; i < 30; ++i) {
    EXPECT_LE(timeToBegin(), kGpuTimeout);
    pacer.submitted(frame);
  }
}

TEST_F(Stalls, AreNotFakedByATimeInTheFuture) {
  pacer.gpuFinished(pacer.submitted(pacer.beginFrame()), clock.now() + 30s);
  EXPECT_EQ(latest(pacer).gpuFinished, clock.now());
  EXPECT_EQ(timeToBegin(), 0ms);
}

}  // namespace
}  // namespace renderscale::test
