// The demo over many frames, with synchronization validated.
#include <malloc.h>

#include <map>
#include <numbers>

#include <gtest/gtest.h>

#include <gmock/gmock.h>

#include "app/history.hpp"
#include "demo/fixtures.hpp"

namespace renderscale::test {
namespace {

/// The validation layer keeps the name of every object that ever had one, which would look like a leak.
demo::DeviceHandles withoutNames(demo::DeviceHandles handles) {
  handles.device.getInstanceProcAddr = [](VkInstance instance, const char* name) {
    return name == std::string_view("vkSetDebugUtilsObjectNameEXT") ? nullptr : vkGetInstanceProcAddr(instance, name);
  };
  return handles;
}

class Running : public testing::Test {
protected:
  void TearDown() override {
    demo_.reset();
    device_.throwOnMessages();
  }

  Device device_{Validation::Synchronization};
  std::optional<demo::Headless> demo_{std::in_place, withoutNames(handlesOf(device_)), demo::GameOptions{{48, 36}, 2}};
};

double heapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

TEST_F(Running, AThousandScaleChangesLeaveNoMessageAndNoGrowth) {
  demo::Session& session = demo_->session();
  int changes = 0;
  // No two scales are alike, so a cache of old sizes would keep growing.
  const auto changeScales = [&](int until) {
    for (; changes < until; ++changes) {
      const auto scale = static_cast<float>(0.5 + 2.5 * std::fmod(changes * std::numbers::phi, 1));
      demo_->frame({.scale = scale, .pacing = PacingMode::Off});
      ASSERT_EQ(session.view().pictures[0].resolution.host, (Extent{48, 36}).scaled(scale));
      device_.throwOnMessages();
    }
    settle(*demo_, {.scale = 2, .pacing = PacingMode::Off});
    session.gpu().waitIdle();
  };

  changeScales(100);
  const uint64_t deviceBytes = session.gpu().allocatedBytes();
  const double heap = heapBytes();
  changeScales(1000);
  std::printf("device memory: %+.0f bytes; heap: %+.0f bytes\n",
              static_cast<double>(session.gpu().allocatedBytes()) - static_cast<double>(deviceBytes),
              heapBytes() - heap);
  EXPECT_EQ(session.gpu().allocatedBytes(), deviceBytes);
  EXPECT_LT(heapBytes() - heap, 256 << 10) << "more than the driver's and the layer's caches move by";
}

TEST_F(Running, TexturesHaveTheirScaleAndItsReason) {
  settle(*demo_, {.scale = 3});
  std::map<std::string, std::pair<float, std::string_view>> found;
  for (const auto& [texture, state, blame] : demo_->session().diagnosis().textures)
    found[texture] = {state.scale.x, name(state.cause)};
  for (const char* texture : {"shadow map", "scene", "depth", "shaded scene", "picture"}) {
    EXPECT_EQ(found.at(texture), std::pair(3.F, name(Cause::Requested))) << texture;
  }
  EXPECT_EQ(found.at("brightness"), std::pair(1.F, name(Cause::Readback)));
  EXPECT_EQ(found.at("bloom 1/16"), std::pair(1.F, name(Cause::Blur)));
  EXPECT_THAT(demo_->session().diagnosis().log,
              testing::Contains(testing::HasSubstr(std::string(describe(Cause::Readback)))));
}

TEST_F(Running, TheMipReadbackStartsAFrameOnlyWhenTheLastHasFinished) {
  settle(*demo_, {.load = 2, .pacing = PacingMode::Custom});
  const Pacer& pacer = demo_->session().pacer();
  EXPECT_EQ(pacer.status().mode, PacingMode::Custom);
  std::array<FrameTimings, demo::Headless::kSettlingFrames> frames;
  pacer.timings(frames);
  for (size_t i = 1; i < frames.size(); ++i) EXPECT_LE(frames[i - 1].gpuFinished.value(), frames[i].input.value());
  EXPECT_GT(demo_->session().load().measuredMilliseconds(), 0);
}

TEST(History, IsInMillisecondsAndSkipsUnfinishedFrames) {
  using namespace std::chrono_literals;
  struct : Clock {
    Time now() override { return time; }
    void sleepUntil(Time until) override { time = until; }
    Time time{1s};
  } clock;
  Pacer pacer({.mode = PacingMode::Off}, &clock);
  for (const Duration latency : {5ms, 15ms, 5ms}) {
    const FrameId frame = pacer.submitted(pacer.beginFrame());
    clock.time += 20ms;
    pacer.gpuFinished(frame, clock.time - 20ms + latency);
  }
  pacer.beginFrame();

  const demo::History history(pacer);
  EXPECT_EQ(history.latencies, (std::vector<float>{5, 15, 5}));
  EXPECT_EQ(history.frameTimes, (std::vector<float>{30, 10}));
  EXPECT_EQ(demo::framesPerSecond(history.frameTimes), 50);
  EXPECT_EQ(demo::unevenPercent({16, 17, 16.5, 33}), 25);
  EXPECT_EQ(demo::percentile(history.latencies, 0.5), 5);
}

}  // namespace
}  // namespace renderscale::test
