// A pacing mode of the demo's own, for PacingMode::Custom. An API without fences still has to finish all earlier work
// before it can hand over a texel that depends on a later command, and the cheapest such texel is a 2x2 texture's mip.
#pragma once

#include <renderscale/vulkan/textures.hpp>

#include "host/gpu.hpp"

namespace renderscale::demo {

class MipReadback {
public:
  explicit MipReadback(Gpu& gpu);

  /// Returns when the GPU has finished the frames before `next`, and tells the pacer so.
  void wait(Pacer& pacer, FrameId next);

private:
  Gpu& gpu_;
  vulkan::Textures textures_;
  TextureId texture_;
  MappedBuffer texel_;
};

}  // namespace renderscale::demo
