// The pacer's calls, one by one, and from several threads.
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <thread>

#include "support/pacing/observe.hpp"
#include "support/pacing/simulator.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;

struct PacerCalls : testing::Test {
  Duration timeToBegin() {
    const Time called = clock.now();
    pacer.beginFrame();
    return clock.now() - called;
  }

  Simulator clock{{steadyLoad(1, 1)}};
  Pacer& pacer = clock.pacer;
};

TEST_F(PacerCalls, RecordTheTimingsOfAFrame) {
  pacer.setDisplay({.presentWait = true});
  const FrameId frame = pacer.beginFrame();
  clock.pass(5ms);
  pacer.blockedSince(frame, clock.now() - 2ms);
  pacer.submitted(frame);
  EXPECT_EQ(pacer.status().framesOnGpu, 1);
  EXPECT_FALSE(latest(pacer).latency());
  clock.pass(9ms);
  pacer.gpuFinished(frame, clock.now() - 2ms);
  EXPECT_EQ(latest(pacer).cpu, 3ms);
  EXPECT_EQ(latest(pacer).blocked, 2ms);
  EXPECT_EQ(latest(pacer).gpu, 7ms);
  EXPECT_EQ(latest(pacer).latency(), 12ms);
  EXPECT_EQ(latest(pacer).end(), clock.now() - 2ms);
  pacer.displayed(frame);
  EXPECT_EQ(latest(pacer).latency(), 14ms);
}

TEST_F(PacerCalls, KeepTheLatestFrames) {
  std::vector<FrameTimings> buffer(1000);
  EXPECT_TRUE(pacer.timings(buffer).empty());
  clock.play(300);
  const auto frames = pacer.timings(buffer);
  ASSERT_EQ(frames.size(), kFrameHistory);
  EXPECT_EQ(frames.front().id, 300 - kFrameHistory + 1);
  EXPECT_EQ(frames.back().id, 300);
}

TEST_F(PacerCalls, IgnoreUnknownAndRepeatedEvents) {
  const FrameId frame = pacer.submitted(pacer.beginFrame());
  clock.pass(4ms);
  pacer.gpuFinished(frame);
  clock.pass(4ms);
  for (const FrameId id : {frame, frame + 1, frame + kFrameHistory, UINT64_MAX}) {
    pacer.submitted(id);
    pacer.gpuFinished(id);
    pacer.displayed(id);
    pacer.discarded(id);
    pacer.skipFrame(id);
    pacer.waitToPresent(id);
  }
  EXPECT_EQ(latest(pacer).id, frame);
  EXPECT_EQ(latest(pacer).latency(), 4ms);
  EXPECT_EQ(timeToBegin(), 0ms);
}

TEST_F(PacerCalls, TakeSenselessOptionsSafely) {
  for (const double rate : {-1.0, 1e300, std::numeric_limits<double>::infinity(), std::nan(""), 1e-300}) {
    pacer.setOptions({PacingMode::FramesInFlight, 0, rate, rate});
    const Time began = clock.now();
    clock.play(3);
    EXPECT_LE(clock.now() - began, 3010ms) << rate;
  }
}

TEST_F(PacerCalls, AllowSixteenFramesInFlightAndNoMore) {
  pacer.setOptions({PacingMode::FramesInFlight, 17});
  for (FrameId frame = 1; frame <= 16; ++frame) {
    ASSERT_EQ(timeToBegin(), 0ms);
    pacer.submitted(frame);
  }
  EXPECT_EQ(timeToBegin(), kGpuTimeout);
}

TEST_F(PacerCalls, GiveUpOnAGpuThatNeverFinishes) {
  pacer.setOptions({PacingMode::WaitBeforeInput});
  const FrameId frame = pacer.submitted(pacer.beginFrame());
  EXPECT_EQ(timeToBegin(), kGpuTimeout);
  EXPECT_FALSE(pacer.waitForGpu(frame));
  pacer.gpuFinished(frame);
  EXPECT_TRUE(pacer.waitForGpu(frame));
}

TEST_F(PacerCalls, DoNotWaitForAFrameThatIsSkippedOrDiscarded) {
  pacer.setOptions({PacingMode::WaitBeforeInput});
  pacer.setDisplay({.presentWait = true});
  const FrameId frame = pacer.submitted(pacer.beginFrame());
  pacer.gpuFinished(frame);
  pacer.discarded(frame);
  EXPECT_EQ(timeToBegin(), 0ms);
  pacer.skipFrame(frame + 1);
  EXPECT_EQ(timeToBegin(), 0ms);
  EXPECT_EQ(timeToBegin(), kDisplayTimeout);  // nothing was said of the frame before
}

TEST_F(PacerCalls, NeverWaitToSayWhenAFrameShouldStart) {
  pacer.setOptions({PacingMode::WaitBeforeInput});
  const FrameId frame = pacer.submitted(pacer.beginFrameNow());
  const Time asked = clock.now();
  EXPECT_GT(pacer.nextFrameStart(), asked);
  EXPECT_LE(pacer.nextFrameStart(), asked + 1ms);
  pacer.gpuFinished(frame);
  clock.pass(1us);
  EXPECT_LE(pacer.nextFrameStart(), asked);
}

TEST_F(PacerCalls, RunACustomWaitThatCallsBack) {
  const auto readBack = [&](FrameId next) {
    clock.pass(7ms);
    pacer.gpuFinished(next - 1);
  };
  pacer.setOptions({.mode = PacingMode::Custom, .customWait = readBack});
  pacer.submitted(pacer.beginFrame());
  pacer.beginFrame();
  EXPECT_EQ(latest(pacer).held, 7ms);
  EXPECT_EQ(pacer.status().gpu, 7ms);
}

TEST(PacerThreads, TheLimiterSleepsOnTheRealClock) {
  Pacer pacer({.frameRate = 500});
  const Time began = pacer.now();
  for (int i = 0; i <= 20; ++i) pacer.gpuFinished(pacer.submitted(pacer.beginFrame()));
  EXPECT_GE(pacer.now() - began, 40ms);
}

TEST(PacerThreads, EachStageMayHaveAThreadOfItsOwn) {
  constexpr FrameId kFrames = 200;
  Pacer pacer;
  pacer.setDisplay({.presentWait = true});
  std::array<std::atomic<FrameId>, 4> reached{};
  const auto stage = [&](size_t index, const std::function<void(FrameId)>& work) {
    return std::jthread([&, index, work] {
      for (FrameId frame = 1; frame <= kFrames; reached[index] = frame++) {
        until([&] { return index == 0 || reached[index - 1] >= frame; });
        work(frame);
      }
    });
  };
  {
    const std::array threads{stage(0, [&](FrameId frame) { EXPECT_EQ(pacer.beginFrame(), frame); }),
                             stage(1, [&](FrameId frame) { pacer.waitToPresent(pacer.submitted(frame)); }),
                             stage(2, [&](FrameId frame) { pacer.gpuFinished(frame); }), stage(3, [&](FrameId frame) {
                               pacer.displayed(frame);
                               pacer.setOptions({static_cast<PacingMode>(frame / 10 % 6)});
                             })};
  }
  std::vector<FrameTimings> frames(kFrames);
  ASSERT_EQ(pacer.timings(frames).size(), kFrames);
  for (const FrameTimings& frame : frames) {
    EXPECT_TRUE(frame.input && frame.input <= frame.submitted && frame.submitted <= frame.gpuFinished &&
                frame.gpuFinished <= frame.displayed)
        << frame.id;
  }
}

}  // namespace
}  // namespace renderscale::test
