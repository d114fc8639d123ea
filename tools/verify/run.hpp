// Runs one pass on the device.
#pragma once

#include "tools/verify/pipelines.hpp"

namespace renderscale::verify {

/// All runs with these pipelines give the same outputs in the same order.
Outputs run(const Pipelines& pipelines, VkPipeline pipeline, const Pass& pass);

}  // namespace renderscale::verify
