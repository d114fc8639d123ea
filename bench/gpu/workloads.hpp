// The shaders that the GPU benchmark times. Each is a box filter from binding 0 to its target, right at any size.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/spirv.hpp"

namespace renderscale::bench {

/// Each group of a kernel covers a square of this many texels a side.
inline constexpr uint32_t kGroupSide = 8;

struct Workload {
  const char* name;
  Stage stage;
  int radius;  ///< 0 is a copy
  std::string source;
};

std::vector<Workload> workloads();

}  // namespace renderscale::bench
