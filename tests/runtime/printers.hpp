// How failed expectations show the runtime's values.
#pragma once

#include <ostream>

#include <renderscale/policy.hpp>

namespace renderscale {

inline void PrintTo(Extent size, std::ostream* out) { *out << size.width << 'x' << size.height; }
inline void PrintTo(Scale scale, std::ostream* out) { *out << scale.x << " by " << scale.y; }
inline void PrintTo(Cause cause, std::ostream* out) { *out << name(cause); }

}  // namespace renderscale
