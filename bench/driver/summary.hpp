// The table for one folder.
#pragma once

#include <cstddef>
#include <span>

#include "bench/driver/pairs.hpp"

namespace renderscale::bench {

/// Lists at most `worst` kernels, as many fragment shaders, and as many modules for each kind of failure.
void printSummary(std::span<const Pair> pairs, size_t worst);

}  // namespace renderscale::bench
