#include "capi/pacing.hpp"

#include <algorithm>
#include <cstddef>

#include "capi/convert.hpp"

using namespace renderscale;
using namespace renderscale::capi;

static_assert(RENDERSCALE_PACING_CUSTOM == wrapFromOne(PacingMode::Custom));
static_assert(RENDERSCALE_SIGNAL_GPU_FENCE == static_cast<int>(PacingSignal::GpuFence));
static_assert(RENDERSCALE_FAULT_EARLY == static_cast<int>(PresentWaitFault::Early));

template <>
const char* capi::flaw(const renderscale_pacer_options& options) {
  return options.mode > RENDERSCALE_PACING_CUSTOM ? "has an unknown mode" : nullptr;
}

namespace {

renderscale_time wrapTime(std::optional<Time> time) {
  return time ? time->time_since_epoch().count() : RENDERSCALE_NO_TIME;
}

std::optional<Time> unwrapTime(renderscale_time time) {
  return time != RENDERSCALE_NO_TIME ? std::optional(Time(Duration(time))) : std::nullopt;
}

renderscale_frame_timings wrapTimings(const FrameTimings& frame) {
  return {.id = frame.id,
          .input = wrapTime(frame.input),
          .submitted = wrapTime(frame.submitted),
          .gpuFinished = wrapTime(frame.gpuFinished),
          .displayed = wrapTime(frame.displayed),
          .held = frame.held.count(),
          .blocked = frame.blocked.count(),
          .cpu = frame.cpu.count(),
          .gpu = frame.gpu.count(),
          .latency = frame.latency().value_or(Duration(RENDERSCALE_NO_TIME)).count()};
}

PacerOptions unwrapOptions(const renderscale_pacer_options& options) {
  const PacerOptions defaults;
  return {.mode = unwrapFromOne<PacingMode>(options.mode).value_or(defaults.mode),
          .framesInFlight = orDefault(options.framesInFlight, defaults.framesInFlight),
          .frameRate = options.frameRate,
          .refreshRate = options.refreshRate,
          .customWait = withUser(options.customWait, options.user)};
}

class HostClock : public Clock {
public:
  explicit HostClock(const renderscale_clock& clock) : clock_(clock) {}

  Time now() override { return Time(Duration(clock_.now(clock_.user))); }
  void sleepUntil(Time time) override { clock_.sleepUntil(clock_.user, wrapTime(time)); }

private:
  renderscale_clock clock_;
};

}  // namespace

renderscale_result renderscale_pacer_create(const renderscale_pacer_options* options, const renderscale_clock* clock,
                                            renderscale_pacer** pacer) try {
  options = orDefaults(options);
  REQUIRE_VALID(options, pacer);
  REQUIRE(clock == nullptr || (clock->now != nullptr && clock->sleepUntil != nullptr), "clock lacks a function");
  Clock* const host = clock != nullptr ? new HostClock(*clock) : nullptr;
  *pacer = new renderscale_pacer{std::unique_ptr<Clock>(host), Pacer(unwrapOptions(*options), host)};
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

void renderscale_pacer_destroy(renderscale_pacer* pacer) { delete pacer; }

renderscale_result renderscale_pacer_set_options(renderscale_pacer* pacer,
                                                 const renderscale_pacer_options* options) try {
  REQUIRE_VALID(pacer, options);
  pacer->pacer.setOptions(unwrapOptions(*options));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_frame renderscale_pacer_begin_frame(renderscale_pacer* pacer) try {
  REQUIRE_VALID(pacer);
  return pacer->pacer.beginFrame();
}
CATCH_EXHAUSTION

renderscale_time renderscale_pacer_next_frame_start(renderscale_pacer* pacer) try {
  REQUIRE_VALID(pacer);
  return wrapTime(pacer->pacer.nextFrameStart());
}
CATCH_EXHAUSTION

renderscale_frame renderscale_pacer_begin_frame_now(renderscale_pacer* pacer) try {
  REQUIRE_VALID(pacer);
  return pacer->pacer.beginFrameNow();
}
CATCH_EXHAUSTION

renderscale_result renderscale_pacer_skip_frame(renderscale_pacer* pacer, renderscale_frame frame) try {
  REQUIRE_VALID(pacer);
  pacer->pacer.skipFrame(frame);
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

bool renderscale_pacer_submitted_part(renderscale_pacer* pacer, renderscale_frame frame) try {
  REQUIRE_VALID(pacer);
  return pacer->pacer.submittedPart(frame);
}
CATCH_EXHAUSTION

renderscale_result renderscale_pacer_part_finished(renderscale_pacer* pacer, renderscale_frame frame,
                                                   renderscale_time time) try {
  REQUIRE_VALID(pacer);
  pacer->pacer.partFinished(frame, unwrapTime(time));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_frame renderscale_pacer_submitted(renderscale_pacer* pacer, renderscale_frame frame) try {
  REQUIRE_VALID(pacer);
  return pacer->pacer.submitted(frame);
}
CATCH_EXHAUSTION

renderscale_result renderscale_pacer_wait_to_present(renderscale_pacer* pacer, renderscale_frame frame) try {
  REQUIRE_VALID(pacer);
  pacer->pacer.waitToPresent(frame);
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_pacer_blocked_since(renderscale_pacer* pacer, renderscale_frame frame,
                                                   renderscale_time since) try {
  REQUIRE_VALID(pacer);
  REQUIRE(since != RENDERSCALE_NO_TIME, "since is no time");
  pacer->pacer.blockedSince(frame, *unwrapTime(since));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_pacer_gpu_finished(renderscale_pacer* pacer, renderscale_frame frame,
                                                  renderscale_time time) try {
  REQUIRE_VALID(pacer);
  pacer->pacer.gpuFinished(frame, unwrapTime(time));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_pacer_displayed(renderscale_pacer* pacer, renderscale_frame frame,
                                               renderscale_time time) try {
  REQUIRE_VALID(pacer);
  pacer->pacer.displayed(frame, unwrapTime(time));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_pacer_discarded(renderscale_pacer* pacer, renderscale_frame frame) try {
  REQUIRE_VALID(pacer);
  pacer->pacer.discarded(frame);
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_pacer_set_display(renderscale_pacer* pacer,
                                                 const renderscale_display_state* display) try {
  REQUIRE_VALID(pacer, display);
  pacer->pacer.setDisplay(
      {display->presentWait, display->acquireFence, display->hidden, static_cast<uint32_t>(display->images)});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

bool renderscale_pacer_wait_for_gpu(renderscale_pacer* pacer, renderscale_frame frame) try {
  REQUIRE_VALID(pacer);
  return pacer->pacer.waitForGpu(frame);
}
CATCH_EXHAUSTION

renderscale_time renderscale_pacer_now(const renderscale_pacer* pacer) try {
  REQUIRE_VALID(pacer);
  return wrapTime(pacer->pacer.now());
}
CATCH_EXHAUSTION

renderscale_result renderscale_pacer_get_status(const renderscale_pacer* pacer, renderscale_pacer_status* status) try {
  REQUIRE_VALID(pacer, status);
  const PacerStatus from = pacer->pacer.status();
  fill(status, {.mode = wrapFromOne(from.mode),
                .signal = static_cast<renderscale_pacing_signal>(from.signal),
                .fault = static_cast<renderscale_present_wait_fault>(from.fault),
                .framesOnGpu = from.framesOnGpu,
                .cpu = from.cpu.count(),
                .gpu = from.gpu.count(),
                .margin = from.margin.count(),
                .refreshPeriod = from.refreshPeriod.count()});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

size_t renderscale_pacer_timings(const renderscale_pacer* pacer, renderscale_frame_timings* timings,
                                 size_t capacity) try {
  REQUIRE_VALID(pacer);
  REQUIRE_ARRAY(timings, capacity);
  // Raw, since clearing it would take longer than filling it.
  static_assert(std::is_trivially_copyable_v<FrameTimings>);
  alignas(FrameTimings) std::byte buffer[kFrameHistory * sizeof(FrameTimings)];
  const std::span<const FrameTimings> frames =
      pacer->pacer.timings({reinterpret_cast<FrameTimings*>(buffer), std::min(capacity, kFrameHistory)});
  std::ranges::transform(frames, timings, wrapTimings);
  return frames.size();
}
CATCH_EXHAUSTION
