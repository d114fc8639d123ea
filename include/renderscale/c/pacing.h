// The pacer decides when each frame starts, so that its input is as fresh as possible when it is shown. See pacing.hpp.
#pragma once

#include <renderscale/c/base.h>

/// Nanoseconds, on the clock of renderscale_pacer_now().
typedef int64_t renderscale_time;
/// In timings, this marks an event that has not happened. As the time of an event, it means now.
#define RENDERSCALE_NO_TIME INT64_MIN

/// Frame ids count up from 1. Pass 0 if you don't know when the frame read its input, and so never began it.
typedef uint64_t renderscale_frame;

typedef uint32_t renderscale_pacing_mode;
enum {
  RENDERSCALE_PACING_DEFAULT,            ///< just in time
  RENDERSCALE_PACING_OFF,                ///< only the frame limiter waits
  RENDERSCALE_PACING_FRAMES_IN_FLIGHT,   ///< starts a frame when the GPU has fewer than framesInFlight left to finish
  RENDERSCALE_PACING_WAIT_AT_PRESENT,    ///< presents a frame when the one before is finished and shown
  RENDERSCALE_PACING_WAIT_BEFORE_INPUT,  ///< starts a frame when the one before is finished and shown
  RENDERSCALE_PACING_JUST_IN_TIME,       ///< starts a frame as late as is safe
  RENDERSCALE_PACING_CUSTOM              ///< starts a frame when customWait returns
};

typedef struct renderscale_pacer_options {
  size_t structSize;
  renderscale_pacing_mode mode;
  uint32_t framesInFlight;  ///< 1 to 16; 2 by default
  double frameRate;         ///< the guest's frames per second; no limit by default
  double refreshRate;       ///< as the window system gives it; by default it is learnt from the display
  /// It is called with the id of the coming frame. It may call the pacer, except to begin a frame.
  void (*customWait)(void* user, renderscale_frame next);
  void* user;
} renderscale_pacer_options;

/// A replacement for the system's steady clock, for example in a simulation. Give both functions.
typedef struct renderscale_clock {
  renderscale_time (*now)(void* user);
  void (*sleepUntil)(void* user, renderscale_time time);  ///< may return early
  void* user;
} renderscale_clock;

/// What the presenting code knows about the display. Set `presentWait` and `acquireFence` only if presents queue up for
/// the display's refresh, as in FIFO mode.
typedef struct renderscale_display_state {
  size_t structSize;
  bool presentWait;   ///< renderscale_pacer_displayed() will be called for each frame
  bool acquireFence;  ///< the caller waits until the display has released an image
  bool hidden;        ///< frames are not shown, so the pacer imitates the display's rate with its clock
  size_t images;      ///< the swapchain's image count, which limits how many frames can queue; 3 by default
} renderscale_display_state;

/// The most exact source from which the pacer hears of a frame's progress.
typedef uint32_t renderscale_pacing_signal;
enum { RENDERSCALE_SIGNAL_PRESENT_WAIT, RENDERSCALE_SIGNAL_ACQUIRE_FENCE, RENDERSCALE_SIGNAL_GPU_FENCE };

/// Why the pacer is not using present wait although it is offered: frames were never reported as shown, or were
/// reported before the GPU had finished them.
typedef uint32_t renderscale_present_wait_fault;
enum { RENDERSCALE_FAULT_NONE, RENDERSCALE_FAULT_MISSING, RENDERSCALE_FAULT_EARLY };

/// Durations are in nanoseconds.
typedef struct renderscale_pacer_status {
  size_t structSize;
  renderscale_pacing_mode mode;  ///< the mode in effect
  renderscale_pacing_signal signal;
  renderscale_present_wait_fault fault;
  uint32_t framesOnGpu;   ///< frames that are submitted and not finished
  int64_t cpu, gpu;       ///< the predicted times of the next frame
  int64_t margin;         ///< how much earlier than the predictions required the last frame was started
  int64_t refreshPeriod;  ///< the measured period of the display; 0 if it is unknown or variable
} renderscale_pacer_status;

/// Durations are in nanoseconds.
typedef struct renderscale_frame_timings {
  renderscale_frame id;
  renderscale_time input, submitted, gpuFinished, displayed;
  int64_t held;     ///< time spent waiting in the pacer
  int64_t blocked;  ///< time spent waiting for the swapchain
  int64_t cpu;      ///< the time from input to submission, minus `blocked`
  int64_t gpu;      ///< the time that the GPU spent on all parts of the frame, not counting time in its queue
  int64_t latency;  ///< from input to the refresh, or else to the end of the GPU's work; RENDERSCALE_NO_TIME if unknown
} renderscale_frame_timings;

/// Create one pacer for each stream of guest frames. Any thread may call any function, and no wait is endless.
typedef struct renderscale_pacer renderscale_pacer;

/// The options and the clock may be null.
RENDERSCALE_C_API renderscale_result renderscale_pacer_create(const renderscale_pacer_options* options,
                                                              const renderscale_clock* clock,
                                                              renderscale_pacer** pacer);
RENDERSCALE_C_API void renderscale_pacer_destroy(renderscale_pacer* pacer);
/// Takes effect at once, even on a wait in progress.
RENDERSCALE_C_API renderscale_result renderscale_pacer_set_options(renderscale_pacer* pacer,
                                                                   const renderscale_pacer_options* options);

// Starting a frame.

/// Waits until the next frame should start. Read input straight after it returns.
RENDERSCALE_C_API renderscale_frame renderscale_pacer_begin_frame(renderscale_pacer* pacer);
/// For a guest's vsync timer: ask when the next frame should start, and begin it once that time has come. Neither call
/// waits.
RENDERSCALE_C_API renderscale_time renderscale_pacer_next_frame_start(renderscale_pacer* pacer);
RENDERSCALE_C_API renderscale_frame renderscale_pacer_begin_frame_now(renderscale_pacer* pacer);
/// Says that the frame will not be submitted.
RENDERSCALE_C_API renderscale_result renderscale_pacer_skip_frame(renderscale_pacer* pacer, renderscale_frame frame);

// Ending a frame. For Vulkan, a presenter or a swapchain makes these calls.

/// Says that some of the frame's work has been submitted, and that more will follow. The pacer then knows that the CPU
/// and the GPU overlap, and starts frames later. If it returns true, report once the GPU has finished everything
/// submitted so far.
RENDERSCALE_C_API bool renderscale_pacer_submitted_part(renderscale_pacer* pacer, renderscale_frame frame);
RENDERSCALE_C_API renderscale_result renderscale_pacer_part_finished(renderscale_pacer* pacer, renderscale_frame frame,
                                                                     renderscale_time time);
/// Says that the last of the frame's work has been submitted. Returns the frame's id, or a new id for 0.
RENDERSCALE_C_API renderscale_frame renderscale_pacer_submitted(renderscale_pacer* pacer, renderscale_frame frame);
/// Waits for whatever the mode requires between submitting and presenting.
RENDERSCALE_C_API renderscale_result renderscale_pacer_wait_to_present(renderscale_pacer* pacer,
                                                                       renderscale_frame frame);
/// Says that the frame waited for the swapchain from that time until now, so that this doesn't count as CPU time.
RENDERSCALE_C_API renderscale_result renderscale_pacer_blocked_since(renderscale_pacer* pacer, renderscale_frame frame,
                                                                     renderscale_time since);
/// Says that the GPU has finished this frame, and therefore all earlier ones.
RENDERSCALE_C_API renderscale_result renderscale_pacer_gpu_finished(renderscale_pacer* pacer, renderscale_frame frame,
                                                                    renderscale_time time);
/// Says that the display shows this frame, and is therefore done with all earlier ones.
RENDERSCALE_C_API renderscale_result renderscale_pacer_displayed(renderscale_pacer* pacer, renderscale_frame frame,
                                                                 renderscale_time time);
/// Says that the frame will never be reported as shown, for example because its swapchain is out of date.
RENDERSCALE_C_API renderscale_result renderscale_pacer_discarded(renderscale_pacer* pacer, renderscale_frame frame);
/// Describes the display. Call it for each new swapchain too, since it ends all waits for frames presented so far.
RENDERSCALE_C_API renderscale_result renderscale_pacer_set_display(renderscale_pacer* pacer,
                                                                   const renderscale_display_state* display);

// For plots, and for pacing modes of your own.

/// Waits until the GPU is reported to have finished the frame. Returns false if the wait timed out.
RENDERSCALE_C_API bool renderscale_pacer_wait_for_gpu(renderscale_pacer* pacer, renderscale_frame frame);
RENDERSCALE_C_API renderscale_time renderscale_pacer_now(const renderscale_pacer* pacer);
RENDERSCALE_C_API renderscale_result renderscale_pacer_get_status(const renderscale_pacer* pacer,
                                                                  renderscale_pacer_status* status);
/// Writes the latest frames, oldest first, and returns how many. The pacer keeps 256.
RENDERSCALE_C_API size_t renderscale_pacer_timings(const renderscale_pacer* pacer, renderscale_frame_timings* timings,
                                                   size_t capacity);
