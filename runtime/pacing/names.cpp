#include <renderscale/pacing.hpp>

namespace renderscale {

std::string_view name(PacingMode mode) {
  switch (mode) {
    case PacingMode::Off: return "off";
    case PacingMode::FramesInFlight: return "frames_in_flight";
    case PacingMode::WaitAtPresent: return "wait_at_present";
    case PacingMode::WaitBeforeInput: return "wait_before_input";
    case PacingMode::JustInTime: return "just_in_time";
    case PacingMode::Custom: return "custom";
  }
  return {};
}

std::string_view name(PacingSignal signal) {
  switch (signal) {
    case PacingSignal::PresentWait: return "present_wait";
    case PacingSignal::AcquireFence: return "acquire_fence";
    case PacingSignal::GpuFence: return "gpu_fence";
  }
  return {};
}

std::string_view name(PresentWaitFault fault) {
  switch (fault) {
    case PresentWaitFault::None: return "none";
    case PresentWaitFault::Missing: return "missing";
    case PresentWaitFault::Early: return "early";
  }
  return {};
}

}  // namespace renderscale
