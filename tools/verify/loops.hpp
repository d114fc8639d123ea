// Made-up values can make a loop endless, and a GPU that runs one serves no other program. So verify caps all loops.
#pragma once

#include "tools/verify/pass.hpp"

namespace renderscale::verify {

/// The cap on the rounds of all loops of one invocation together. It must be less than 65,535, after which lavapipe
/// silently ends a loop.
inline constexpr uint32_t kMostIterations = 50'000;

bool hasLoops(const Words& words);

/// Adds the alarm to the interface, and returns its set and binding. The alarm is a storage buffer of one word, which
/// stays 0 unless some invocation reaches the cap.
Place addAlarm(Interface& interface);

/// Makes each loop count its rounds. An invocation that reaches the cap raises the alarm and returns from the function
/// that it is in. From then on, any invocation that sees the alarm returns as soon as it enters a loop's body.
Words withCappedLoops(const Words& words, Place alarm);

}  // namespace renderscale::verify
