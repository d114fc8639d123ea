// Runs one pass on the device.
#pragma once

#include "tools/verify/pipelines.hpp"

namespace renderscale::verify {

/// Every run with one `pipelines` lists the same targets in the same order, so outputs can be compared by their index.
Outputs run(const Pipelines& pipelines, VkPipeline pipeline, const Pass& pass);

}  // namespace renderscale::verify
