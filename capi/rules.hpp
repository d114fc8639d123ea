// The rules' handle, which the Vulkan part takes too.
#pragma once

#include <renderscale/c/rules.h>
#include <renderscale/game_rules.hpp>

#include "capi/policy.hpp"

namespace renderscale::capi {

HANDLE_OF(renderscale_rules, GameRules)

}  // namespace renderscale::capi
