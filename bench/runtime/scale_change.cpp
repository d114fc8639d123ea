#include <cstdio>

#include "measurements.hpp"
#include "support/scaling/counting_allocator.hpp"
#include "support/scaling/host.hpp"

namespace renderscale::bench {
namespace {

using namespace test;

constexpr Extent kScreen{1280, 720};

double megabytes(VkDeviceSize bytes) { return static_cast<double>(bytes) / 1e6; }

void measure(Device& device, const char* name, const std::vector<TextureOptions>& targets) {
  CountingAllocator memory(device);
  Host host(1, {.device = &device, .allocator = memory.functions()});
  std::vector<Attachment> attachments;
  for (const TextureOptions& target : targets) attachments.push_back({host.texture(kScreen, target)});
  const auto changeTo = [&](float scale) {
    must(host.textures.setScale(scale));
    must(host.textures.prepare(host.recorder, {attachments}));
  };
  for (const float scale : {2.F, 1.F}) {  // so that the driver has compiled what it needs
    changeTo(scale);
    for (int frame = 0; frame < 2; ++frame) host.finish();
  }

  float last = 1;
  for (const float scale : {2.F, 3.F, 1.5F}) {
    const VkDeviceSize before = memory.peak = memory.bytes;
    const double recording = secondsOf([&] { changeTo(scale); });
    const double running = secondsOf([&] {
      host.endFrame();
      check(vkQueueWaitIdle(device.queue()));
    });
    for (int frame = 0; frame < 2; ++frame) host.finish();
    std::printf("%-14s %3.1f to %3.1f %11.2f %11.2f %11.0f %9.0f %9.0f\n", name, std::exchange(last, scale), scale,
                recording * 1e3, running * 1e3, megabytes(before), megabytes(memory.peak), megabytes(memory.bytes));
  }
}

}  // namespace

void measureScaleChanges(Device& device) {
  std::printf("\n%-14s %10s %11s %11s %11s %9s %9s\n", "1280x720", "scale", "record, ms", "run, ms", "before, MB",
              "peak", "after");
  measure(device, "G-buffer", {{}, {}, {}, {VK_FORMAT_R16G16B16A16_SFLOAT}, {VK_FORMAT_D32_SFLOAT_S8_UINT}});
  measure(device, "4 samples",
          {{.samples = VK_SAMPLE_COUNT_4_BIT}, {.format = VK_FORMAT_D32_SFLOAT, .samples = VK_SAMPLE_COUNT_4_BIT}});
}

}  // namespace renderscale::bench
