// Plays the host: patches a pass's shaders and does what their reports ask.
#pragma once

#include <vector>

#include <renderscale/patch.hpp>

#include "support/pass.hpp"

namespace renderscale::test {

struct PatchedPass {
  Pass pass;
  std::vector<Report> reports;  ///< one for each shader
};

/// Takes a pass as the native program would issue it, but on scaled images, and returns it with patched shaders,
/// their tables filled and bound, and the host's group counts. The pass's target gives entry 0, so a dispatch
/// names the image that it writes there. Throws if a shader can't be patched.
PatchedPass patchPass(Device& device, Pass pass, const Options& options = {});

}  // namespace renderscale::test
