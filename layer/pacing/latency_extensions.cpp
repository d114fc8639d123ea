#include "layer/pacing/latency_extensions.hpp"

#include <algorithm>
#include <vector>

namespace renderscale::layer {
namespace {

using LatencyReport = VkLatencyTimingsFrameReportNV;

/// NVIDIA's own interface asks for reports on 64 finished frames. More frames are kept, since some are always
/// unfinished.
constexpr size_t kReportedFrames = 64;
constexpr size_t kMarkedFrames = 80;

uint64_t microseconds(Time time) {
  return static_cast<uint64_t>(std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count());
}

/// Returns the member of a report that holds this marker's time, or null if there is none.
uint64_t LatencyReport::*timeOf(VkLatencyMarkerNV marker) {
  switch (marker) {
    case VK_LATENCY_MARKER_INPUT_SAMPLE_NV: return &LatencyReport::inputSampleTimeUs;
    case VK_LATENCY_MARKER_SIMULATION_START_NV: return &LatencyReport::simStartTimeUs;
    case VK_LATENCY_MARKER_SIMULATION_END_NV: return &LatencyReport::simEndTimeUs;
    case VK_LATENCY_MARKER_RENDERSUBMIT_START_NV: return &LatencyReport::renderSubmitStartTimeUs;
    case VK_LATENCY_MARKER_RENDERSUBMIT_END_NV: return &LatencyReport::renderSubmitEndTimeUs;
    case VK_LATENCY_MARKER_PRESENT_START_NV: return &LatencyReport::presentStartTimeUs;
    case VK_LATENCY_MARKER_PRESENT_END_NV: return &LatencyReport::presentEndTimeUs;
    default: return nullptr;
  }
}

}  // namespace

void updateAntiLag(FrameStarts& starts, const VkAntiLagDataAMD* data) {
  if (data != nullptr && data->mode == VK_ANTI_LAG_MODE_OFF_AMD) return starts.setProgramsLimit(0);
  const VkAntiLagPresentationInfoAMD* stage = data != nullptr ? data->pPresentationInfo : nullptr;
  if (stage != nullptr && stage->stage == VK_ANTI_LAG_STAGE_PRESENT_AMD) return starts.presentsNext(stage->frameIndex);
  if (data != nullptr) starts.setProgramsLimit(data->maxFPS);
  starts.sleepBeforeInput();
  if (stage != nullptr) starts.nameNewest(stage->frameIndex);
}

LowLatency::LowLatency(FrameStarts& starts, const Pacer& pacer, VkDevice device, PFN_vkSignalSemaphore signal)
    : starts_(starts), pacer_(pacer), device_(device), signal_(signal) {}

LowLatency::~LowLatency() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
  lock.unlock();
  thread_.join();
}

/// Only the program's frame limit is used. Its lowLatencyMode is ignored, since the player chooses whether to pace.
void LowLatency::setSleepMode(const VkLatencySleepModeInfoNV* info) {
  const uint32_t interval = info != nullptr ? info->minimumIntervalUs : 0;
  starts_.setProgramsLimit(interval > 0 ? 1e6 / interval : 0);
}

void LowLatency::sleep(const VkLatencySleepInfoNV& info) {
  const std::lock_guard lock(mutex_);
  sleepers_.push_back({VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, info.signalSemaphore, info.value});
  changed_.notify_all();
}

void LowLatency::forget(VkSemaphore semaphore) {
  const std::lock_guard lock(mutex_);
  for (VkSemaphoreSignalInfo& sleeper : sleepers_) {
    if (sleeper.semaphore == semaphore) sleeper.semaphore = VK_NULL_HANDLE;
  }
}

void LowLatency::wakeSleepers() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return stopping_ || !sleepers_.empty(); });
    if (stopping_) return;
    lock.unlock();
    starts_.sleepBeforeInput();
    lock.lock();
    // Signalling fails only if the device is lost or out of memory, which the program learns from its own wait.
    if (sleepers_.front().semaphore != VK_NULL_HANDLE) signal_(device_, &sleepers_.front());
    sleepers_.pop_front();
  }
}

void LowLatency::setMarker(const VkSetLatencyMarkerInfoNV& info) {
  const auto time = timeOf(info.marker);
  if (time == nullptr) return;
  if (info.marker == VK_LATENCY_MARKER_PRESENT_START_NV) starts_.presentsNext(info.presentID);
  const FrameId frame = info.marker == VK_LATENCY_MARKER_SIMULATION_START_NV ? starts_.nameNewest(info.presentID) : 0;

  const std::lock_guard lock(mutex_);
  const auto known =
      std::ranges::find(marked_, info.presentID, [](const Marked& each) { return each.report.presentID; });
  Marked& marked = known != marked_.end() ? *known : marked_.emplace_back();
  marked.frame = std::max(marked.frame, frame);
  marked.report.presentID = info.presentID;
  marked.report.*time = microseconds(pacer_.now());
  if (marked_.size() > kMarkedFrames) marked_.pop_front();
}

void LowLatency::getTimings(VkGetLatencyMarkerInfoNV& info) {
  std::vector<FrameTimings> buffer(kFrameHistory);
  const std::span<const FrameTimings> frames = pacer_.timings(buffer);
  std::vector<LatencyReport> reports;
  const std::lock_guard lock(mutex_);
  for (const Marked& marked : marked_) {
    const auto frame = std::ranges::find(frames, marked.frame, &FrameTimings::id);
    if (frame == frames.end() || !frame->gpuFinished) continue;
    LatencyReport& report = reports.emplace_back(marked.report);
    report.gpuRenderEndTimeUs = microseconds(*frame->gpuFinished);
    report.gpuRenderStartTimeUs = report.osRenderQueueEndTimeUs = microseconds(*frame->gpuFinished - frame->gpu);
    // A layer can't see the time spent in the driver, so that time is reported as zero.
    report.driverStartTimeUs = report.driverEndTimeUs = report.osRenderQueueStartTimeUs =
        std::min(microseconds(*frame->submitted), report.gpuRenderStartTimeUs);
  }

  const size_t count = std::min(reports.size(), info.pTimings != nullptr ? size_t{info.timingCount} : kReportedFrames);
  info.timingCount = static_cast<uint32_t>(count);
  if (info.pTimings == nullptr) return;
  std::ranges::transform(std::span(reports).last(count), std::span(info.pTimings, count), info.pTimings,
                         [](LatencyReport report, const LatencyReport& programs) {
                           report.sType = programs.sType;
                           report.pNext = programs.pNext;
                           return report;
                         });
}

}  // namespace renderscale::layer
