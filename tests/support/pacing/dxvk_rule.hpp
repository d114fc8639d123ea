// The baseline: DXVK's rule for latency sleep, as a custom mode that uses only the pacer's public interface.
#pragma once

#include <renderscale/pacing.hpp>

namespace renderscale::test {

/// Estimates are the largest 3-frame median over 7 frames, and a frame starts 1 ms before deadline - GPU - CPU.
/// The deadline is one GPU time after the frame before should finish, and no sooner than the next free refresh.
/// The rule is told the true refresh rate, or 0.
PacerOptions dxvkRule(Pacer& pacer, Clock& clock, double refreshRate);

}  // namespace renderscale::test
