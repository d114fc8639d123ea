// Where the layer takes a program's frames to start, in simulated time.
#include <gtest/gtest.h>

#include <thread>

#include "layer/pacing/frame_starts.hpp"
#include "support/pacing/measure.hpp"
#include "support/pacing/observe.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;
using enum PacingMode;

/// Its GPU takes 20 ms for a frame.
struct Program : testing::Test {
  /// Returns the frame that the present was taken for.
  FrameId present(const std::function<void()>& meanwhile = [] {}) {
    const FrameId frame = starts.beforePresent();
    gpuFree = std::max(gpuFree, clock.now()) + 20ms;
    if (frame != 0) pacer.waitToPresent(pacer.submitted(frame));
    clock.at(gpuFree, [=, this] { pacer.gpuFinished(frame); });
    meanwhile();
    starts.afterPresent();
    return frame;
  }

  /// Returns the last frame's lag in ms.
  double play(int frames, const std::function<void()>& beforeInput) {
    Time input;
    for (int i = 0; i < frames; ++i) {
      beforeInput();
      input = clock.now();
      clock.pass(10ms);
      present();
    }
    return toMs(gpuFree - input);
  }

  void recordElsewhere() {
    std::jthread([&] { starts.noteRecording(); }).join();
  }

  void mark(uint64_t name) {
    starts.sleepBeforeInput();
    starts.nameNewest(name);
  }

  Simulator clock{{steadyLoad(1, 1)}};
  Pacer& pacer = clock.pacer;
  layer::FrameStarts starts{pacer};
  Time gpuFree{};
};

TEST_F(Program, WithOneThreadSleepsAtTheEndOfItsPresent) {
  EXPECT_LT(play(100, [&] { starts.noteRecording(); }), 1.03 * 30);
  EXPECT_LT(play(100, [] {}), 1.03 * 30);  // it has recorded all in advance
  EXPECT_TRUE(starts.knowsInput());
}

TEST_F(Program, WhoseWorkersRecordWithItIsStillJustInTime) {
  const auto recordTogether = [&] {
    starts.noteRecording();
    recordElsewhere();
  };
  EXPECT_LT(play(50, recordTogether), 1.03 * 30);
}

TEST_F(Program, WithAPresentThreadNeverLetsItsGpuIdle) {
  play(20, [&] { recordElsewhere(); });
  EXPECT_EQ(pacer.status().mode, FramesInFlight);
  EXPECT_FALSE(starts.knowsInput());
  const Time began = gpuFree;
  for (size_t i = 0; i < 50; ++i) {
    recordElsewhere();
    clock.pass(fromMs(19 * noise(i)));
    present();
  }
  EXPECT_EQ(gpuFree - began, 50 * 20ms);

  play(20, [&] { starts.noteRecording(); });
  EXPECT_EQ(pacer.status().mode, JustInTime);
}

TEST_F(Program, ThatRecordsDuringItsPresentHasAPresentThread) {
  for (int i = 0; i < 20; ++i) {
    starts.noteRecording();  // its last blit
    present([&] { recordElsewhere(); });
  }
  EXPECT_EQ(pacer.status().mode, FramesInFlight);
}

TEST_F(Program, WithMarkersSleepsOnlyThereUntilTheyEnd) {
  play(20, [&] { recordElsewhere(); });
  uint64_t name = 100;
  const auto markAndRecord = [&] {
    mark(++name);
    starts.presentsNext(name);
    recordElsewhere();
  };
  EXPECT_LT(play(100, markAndRecord), 1.03 * 30);
  EXPECT_EQ(starts.current(), 0);
  EXPECT_LT(play(100, [] {}), 1.03 * 30);
  EXPECT_NE(starts.current(), 0);
}

TEST_F(Program, PresentsTheFrameThatItNames) {
  starts.setOptions(Off, 0);
  for (const uint64_t name : {7U, 8U, 9U, 10U}) mark(name);
  starts.presentsNext(6);
  EXPECT_EQ(present(), 0);
  starts.presentsNext(8);
  EXPECT_EQ(present(), 2);
  EXPECT_EQ(starts.current(), 3);
  EXPECT_EQ(present(), 4);
  EXPECT_EQ(present(), 0);
}

TEST_F(Program, ThatMarksEachFrameTwiceKeepsItsRate) {
  const auto markTwice = [&] {
    starts.sleepBeforeInput();
    starts.sleepBeforeInput();
  };
  play(20, markTwice);
  const Time began = gpuFree;
  play(50, markTwice);
  EXPECT_LT(toMs(gpuFree - began), 1.02 * 50 * 20);
}

TEST_F(Program, KeepsTheLowerOfItsOwnLimitAndThePlayers) {
  for (const auto& [players, programs, kept] : {std::array{0, 30, 30}, {25, 30, 25}, {40, 30, 30}, {40, 0, 40}}) {
    starts.setOptions(JustInTime, players);
    starts.setProgramsLimit(programs);
    EXPECT_EQ(pacer.options().frameRate, kept);
  }
}

}  // namespace
}  // namespace renderscale::test
