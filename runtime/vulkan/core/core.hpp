// What a Context holds.
#pragma once

#include "runtime/vulkan/core/scratch.hpp"
#include "runtime/vulkan/core/table_layouts.hpp"
#include "runtime/vulkan/core/temporary_images.hpp"

namespace renderscale::vulkan {

struct Core {
  Core(const Device& device, const Functions& functions, ContextOptions options)
      : gpu(device, functions, std::move(options.allocator)), wideLines(options.wideLines) {}

  Gpu gpu;
  bool wideLines;
  Timeline timeline;
  Scratch scratch{gpu};
  TemporaryImages temporaries{gpu, timeline};
  TableLayouts tableLayouts{gpu};
};

}  // namespace renderscale::vulkan
