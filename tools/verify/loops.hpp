// Made-up values can make a loop endless, and a GPU that runs one serves no other program. So verify caps all loops.
#pragma once

#include "tools/verify/pass.hpp"

namespace renderscale::verify {

/// For all loops of one invocation together. Lavapipe silently ends a loop after 65,535, so this must be less.
inline constexpr uint32_t kMostIterations = 50'000;

bool hasLoops(const Words& words);

/// Adds the alarm to the interface, and returns its place. That is a storage buffer of one word, which starts as 0.
Place addAlarm(Interface& interface);

/// An invocation that reaches the cap writes to the alarm, and leaves each function at its next loop. Those that find
/// the alarm raised do so at once.
Words withCappedLoops(const Words& words, Place alarm);

}  // namespace renderscale::verify
