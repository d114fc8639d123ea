// Times the creation of one pipeline.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/driver/clock.hpp"
#include "support/device.hpp"

namespace renderscale::bench {

/// The seconds that the driver takes over the module and the pipeline of a kernel or a fragment shader.
/// Throws if it refuses them.
double timePipeline(const test::Device& device, const Clock& clock, const std::vector<uint32_t>& words);

/// Has the driver load and set up its compiler, which the first module would otherwise pay for.
void warmUp(const test::Device& device, const Clock& clock);

}  // namespace renderscale::bench
