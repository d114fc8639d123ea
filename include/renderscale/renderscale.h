// The C API, for C99, C++17 and any language that can call C. c/base.h has the rules that all of it follows.
// Include Vulkan's header before this one to get the Vulkan parts too.
#pragma once

#include <renderscale/c/pacing.h>
#include <renderscale/c/patch.h>
#include <renderscale/c/policy.h>
#include <renderscale/c/rules.h>

#ifdef VK_VERSION_1_1
#include <renderscale/c/vulkan.h>
#include <renderscale/c/vulkan_present.h>
#endif
