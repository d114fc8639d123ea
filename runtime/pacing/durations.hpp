// Arithmetic on durations that stays in whole nanoseconds.
#pragma once

#include <algorithm>

#include <renderscale/pacing.hpp>

namespace renderscale::pacing {

using namespace std::chrono_literals;

/// Before any other time, with room to subtract from.
inline constexpr Time kLongAgo{Duration::min() / 4};

inline Duration scaled(Duration duration, double factor) { return std::chrono::round<Duration>(duration * factor); }

inline double ratio(Duration a, Duration b) { return static_cast<double>(a.count()) / static_cast<double>(b.count()); }

/// The period of a rate. It is 0 unless the rate is positive, and at most a second, which keeps every wait short.
inline Duration periodOf(double rate) { return rate > 0 ? scaled(1s, 1 / std::max(rate, 1.0)) : 0ns; }

}  // namespace renderscale::pacing
