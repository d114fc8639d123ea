// What a Context holds.
#pragma once

#include "runtime/vulkan/core/sample_bridge.hpp"
#include "runtime/vulkan/core/scratch.hpp"
#include "runtime/vulkan/core/table_layouts.hpp"
#include "runtime/vulkan/core/temporary_images.hpp"

namespace renderscale::vulkan {

struct Core {
  Core(const Device& device, const Functions& functions, ContextOptions options)
      : wideLines(options.wideLines), largePoints(options.largePoints), gpu(device, functions, std::move(options)) {
    largePoints = largePoints && gpu.limits.pointSizeRange[1] > 1;
  }

  bool wideLines;
  bool largePoints;
  Gpu gpu;
  Timeline timeline;
  Scratch scratch{gpu};
  SampleBridges bridges{gpu, scratch};
  TemporaryImages temporaries{gpu, timeline};
  TableLayouts tableLayouts{gpu};
};

}  // namespace renderscale::vulkan
