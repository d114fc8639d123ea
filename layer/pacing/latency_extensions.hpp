// VK_AMD_anti_lag and VK_NV_low_latency2, on any driver.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "layer/pacing/frame_starts.hpp"
#include "layer/pacing/offers.hpp"

namespace renderscale::layer {

/// Implements vkAntiLagUpdateAMD. The call that comes before the program reads input may sleep.
void updateAntiLag(FrameStarts& starts, const VkAntiLagDataAMD* data);

/// The functions of VK_NV_low_latency2, for all of a device's swapchains. Any thread may call them.
class LowLatency {
public:
  LowLatency(FrameStarts& starts, const Pacer& pacer, VkDevice device, PFN_vkSignalSemaphore signal);
  LowLatency(const LowLatency&) = delete;
  LowLatency& operator=(const LowLatency&) = delete;
  ~LowLatency();

  void setSleepMode(const VkLatencySleepModeInfoNV* info);
  /// Returns at once. A thread of ours does the sleeping, and then signals the semaphore.
  void sleep(const VkLatencySleepInfoNV& info);
  /// Call this before a semaphore is destroyed, so that a pending sleep doesn't signal it.
  void forget(VkSemaphore semaphore);
  void setMarker(const VkSetLatencyMarkerInfoNV& info);
  void getTimings(VkGetLatencyMarkerInfoNV& info);

private:
  struct Marked {
    FrameId frame = 0;
    VkLatencyTimingsFrameReportNV report{};
  };

  void wakeSleepers();

  FrameStarts& starts_;
  const Pacer& pacer_;
  VkDevice device_;
  const PFN_vkSignalSemaphore signal_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<VkSemaphoreSignalInfo> sleepers_;
  std::deque<Marked> marked_;  ///< the oldest is first
  bool stopping_ = false;
  std::thread thread_{[this] { wakeSleepers(); }};
};

}  // namespace renderscale::layer
