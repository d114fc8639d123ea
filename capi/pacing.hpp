// The pacer's handle, which the Vulkan part takes too.
#pragma once

#include <renderscale/c/pacing.h>
#include <renderscale/pacing.hpp>

struct renderscale_pacer {
  std::unique_ptr<renderscale::Clock> clock;  ///< null for the system's
  renderscale::Pacer pacer;
};
