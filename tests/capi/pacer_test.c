// The pacer from C, on a clock that moves only when it is told to.
#include "check.h"

enum { kMillisecond = 1000000 };

static renderscale_time readClock(void* user) { return *(renderscale_time*)user; }
static void moveClock(void* user, renderscale_time time) { *(renderscale_time*)user = time; }

static renderscale_pacer* pacerOn(renderscale_time* now, const renderscale_pacer_options* options) {
  renderscale_pacer* pacer = NULL;
  CHECK_OK(renderscale_pacer_create(options, &(renderscale_clock){readClock, moveClock, now}, &pacer));
  return pacer;
}

static renderscale_pacer_status statusOf(const renderscale_pacer* pacer) {
  renderscale_pacer_status status = {.structSize = sizeof status};
  CHECK_OK(renderscale_pacer_get_status(pacer, &status));
  return status;
}

static void theLimiterSpacesFrames(void) {
  renderscale_time now = 1000 * kMillisecond;
  const renderscale_pacer_options options = {sizeof options, RENDERSCALE_PACING_OFF, .frameRate = 50};
  renderscale_pacer* pacer = pacerOn(&now, &options);
  CHECK(renderscale_pacer_begin_frame(pacer) == 1);
  CHECK_OK(renderscale_pacer_skip_frame(pacer, 1));
  CHECK(renderscale_pacer_next_frame_start(pacer) == 1020 * kMillisecond);
  CHECK(renderscale_pacer_begin_frame(pacer) == 2 && renderscale_pacer_now(pacer) == 1020 * kMillisecond);
  CHECK(renderscale_pacer_begin_frame_now(pacer) == 3 && now == 1020 * kMillisecond);
  renderscale_pacer_destroy(pacer);
}

static void eventsBecomeTimings(void) {
  renderscale_time now = 1000 * kMillisecond;
  renderscale_pacer* pacer = pacerOn(&now, NULL);
  CHECK_OK(renderscale_pacer_set_display(
      pacer, &(renderscale_display_state){sizeof(renderscale_display_state), .presentWait = true}));
  const renderscale_frame frame = renderscale_pacer_begin_frame(pacer);
  const renderscale_time start = now;
  now += 3 * kMillisecond;
  CHECK_OK(renderscale_pacer_blocked_since(pacer, frame, now - kMillisecond));
  CHECK(renderscale_pacer_submitted(pacer, frame) == frame);
  CHECK_OK(renderscale_pacer_wait_to_present(pacer, frame));
  const renderscale_pacer_status status = statusOf(pacer);
  CHECK(status.mode == RENDERSCALE_PACING_JUST_IN_TIME && status.signal == RENDERSCALE_SIGNAL_PRESENT_WAIT);
  CHECK(status.framesOnGpu == 1);

  now += 7 * kMillisecond;
  CHECK_OK(renderscale_pacer_gpu_finished(pacer, frame, start + 8 * kMillisecond));
  CHECK(renderscale_pacer_wait_for_gpu(pacer, frame));
  CHECK_OK(renderscale_pacer_displayed(pacer, frame, RENDERSCALE_NO_TIME));
  CHECK_OK(renderscale_pacer_discarded(pacer, renderscale_pacer_submitted(pacer, 0)));

  renderscale_frame_timings frames[3];
  CHECK(renderscale_pacer_timings(pacer, frames, 3) == 2);
  CHECK(frames[0].id == frame && frames[0].input == start && frames[0].displayed == now);
  CHECK(frames[0].blocked == kMillisecond && frames[0].cpu == 2 * kMillisecond && frames[0].gpu == 5 * kMillisecond);
  CHECK(frames[0].latency == 10 * kMillisecond);
  CHECK(frames[1].displayed == RENDERSCALE_NO_TIME && frames[1].latency == RENDERSCALE_NO_TIME);
  renderscale_pacer_destroy(pacer);
}

static void partsAddUpToTheGpuTime(void) {
  renderscale_time now = 1000 * kMillisecond;
  renderscale_pacer* pacer = pacerOn(&now, NULL);
  const renderscale_frame frame = renderscale_pacer_begin_frame(pacer);
  CHECK(renderscale_pacer_submitted_part(pacer, frame));
  CHECK(!renderscale_pacer_submitted_part(pacer, frame));
  now += 9 * kMillisecond;
  CHECK_OK(renderscale_pacer_part_finished(pacer, frame, 1002 * kMillisecond));
  renderscale_pacer_submitted(pacer, frame);
  now += 3 * kMillisecond;
  CHECK_OK(renderscale_pacer_gpu_finished(pacer, frame, RENDERSCALE_NO_TIME));
  CHECK(statusOf(pacer).gpu == 5 * kMillisecond);
  renderscale_pacer_destroy(pacer);
}

static void noteFrame(void* user, renderscale_frame next) { *(renderscale_frame*)user = next; }

static void optionsCanChangeButMustMakeSense(void) {
  renderscale_time now = 0;
  renderscale_frame awaited = 0;
  renderscale_pacer* pacer = pacerOn(&now, NULL);
  renderscale_pacer_options options = {sizeof options, RENDERSCALE_PACING_CUSTOM, .customWait = noteFrame,
                                       .user = &awaited};
  CHECK_OK(renderscale_pacer_set_options(pacer, &options));
  CHECK(renderscale_pacer_begin_frame(pacer) == 1 && awaited == 1);

  ++options.mode;
  CHECK_REFUSED(renderscale_pacer_set_options(pacer, &options), "unknown mode");
  CHECK(statusOf(pacer).mode == RENDERSCALE_PACING_CUSTOM);
  CHECK_REFUSED(renderscale_pacer_create(NULL, &(renderscale_clock){.now = readClock}, &pacer), "lacks a function");
  CHECK_ERROR(renderscale_pacer_begin_frame(NULL), 0, "pacer is null");
  renderscale_pacer_destroy(pacer);
}

int main(void) {
  theLimiterSpacesFrames();
  eventsBecomeTimings();
  partsAddUpToTheGpuTime();
  optionsCanChangeButMustMakeSense();
}
