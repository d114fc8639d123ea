// Reports, which all parts but the pacer take.
#pragma once

#include <renderscale/c/report.h>
#include <renderscale/report.hpp>

#include "capi/convert.hpp"

namespace renderscale::capi {

HANDLE_OF(renderscale_report, Report)

static_assert(RENDERSCALE_DISPATCH_REPLICATED == static_cast<int>(Dispatch::Replicated));
constexpr bool isDispatch(renderscale_dispatch rule) { return rule <= RENDERSCALE_DISPATCH_REPLICATED; }

}  // namespace renderscale::capi
