#include <algorithm>
#include <cstdio>

#include <renderscale/vulkan/output_filter.hpp>

#include "measurements.hpp"
#include "support/scaling/host.hpp"

namespace renderscale::bench {
namespace {

using namespace test;
using vulkan::Filter;

constexpr Extent kWindow{3840, 2160};
constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr const char* kFill =
    "layout(location = 0) out vec4 color; void main() { color = fract(gl_FragCoord.xyxy * 0.013); }";

/// The GPU's time for what `record` records once, from the fastest of a few batches.
double millisecondsOf(Host& host, const std::function<void()>& record) {
  constexpr int kBatch = 20;
  double least = 1e9;
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < kBatch; ++i) record();
    least = std::min(least, secondsOf([&] { host.finish(); }));
  }
  return least * 1e3 / kBatch;
}

}  // namespace

void measureOutput(Device& device) {
  Host host(1, {.device = &device});
  auto output = must(vulkan::OutputFilter::create(host.context, {.format = kFormat}));
  const TextureId window = host.texture(kWindow, {kFormat});
  const Program& fill = host.program({.fragment = kFill});
  std::printf("\nms into 3840x2160, in linear light\n%-10s %-6s %8s %8s %8s %8s %8s %8s\n", "from", "view", "a fill",
              "nearest", "bilinear", "area", "bicubic", "sharp");
  for (const Extent size : {Extent{7680, 4320}, Extent{5760, 3240}, Extent{2560, 1440}}) {
    for (const VkFormat format : {kFormat, VK_FORMAT_R8G8B8A8_SRGB}) {
      const TextureId id = host.texture(size, {format});
      host.draw(host.program({.fragment = kFill, .state = {format}}), {id});
      host.finish();
      const vulkan::Picture picture{.view = host.textures.view(id), .resolution = {size}, .format = format};
      std::printf("%4ux%-5u %-6s %8.3f", size.width, size.height, format == kFormat ? "UNORM" : "sRGB",
                  millisecondsOf(host, [&] { host.draw(fill, {window}); }));
      for (const Filter filter : {Filter::Nearest, Filter::Bilinear, Filter::Area, Filter::Bicubic, Filter::Sharp}) {
        const auto draw = [&] {
          host.enterRenderPass({kWindow}, window);
          must(output.draw(host.recorder, picture, {{}, {kWindow.width, kWindow.height}},
                           {.filter = filter, .linearLight = true}));
        };
        std::printf(" %8.3f", millisecondsOf(host, draw));
      }
      std::puts("");
    }
  }
}

}  // namespace renderscale::bench
