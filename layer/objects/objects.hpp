// All that the layer knows of one device's objects.
#pragma once

#include "layer/objects/command_buffers.hpp"
#include "layer/objects/pipelines.hpp"
#include "layer/objects/placements.hpp"
#include "layer/objects/queries.hpp"

namespace renderscale::layer {

struct Objects {
  explicit Objects(Gpu& device) : gpu(device) {}

  Gpu& gpu;
  Images images{gpu};
  Placements placements{gpu};
  DescriptorLayouts layouts{gpu};
  DescriptorSets sets{gpu, images, layouts};
  RenderPasses passes{gpu, images};
  Pipelines pipelines{gpu, layouts, passes};
  Queries queries{gpu};
  CommandBuffers commandBuffers{gpu, layouts};
};

}  // namespace renderscale::layer
