// Decides when a frame should start, so that its input is as fresh as it can be when it is shown. See pacing.hpp.
#pragma once

#include <renderscale/c/base.h>

/// Nanoseconds, on the clock of renderscale_pacer_now().
typedef int64_t renderscale_time;
/// In timings, what has not happened. For an event, now.
#define RENDERSCALE_NO_TIME INT64_MIN

/// Counts up from 1. A host that doesn't know where input is read passes 0.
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
  /// Gets the frame to come. It may call the pacer, but not to begin a frame.
  void (*customWait)(void* user, renderscale_frame next);
  void* user;
} renderscale_pacer_options;

/// Stands in for the system's steady clock, as in a simulation. It needs both functions.
typedef struct renderscale_clock {
  renderscale_time (*now)(void* user);
  void (*sleepUntil)(void* user, renderscale_time time);  ///< may return early
  void* user;
} renderscale_clock;

/// What the presenting code can tell about the display. Both signals are false unless presents queue for a refresh.
typedef struct renderscale_display_state {
  size_t structSize;
  bool presentWait;   ///< renderscale_pacer_displayed() will be called for each frame
  bool acquireFence;  ///< the host waits until the display has released an image
  bool hidden;        ///< frames are not shown, so the pacer keeps the display's rate by the clock
  size_t images;      ///< in the swapchain, which tells how many frames can queue; 3 by default
} renderscale_display_state;

/// The best news that the pacer gets of a frame's progress.
typedef uint32_t renderscale_pacing_signal;
enum { RENDERSCALE_SIGNAL_PRESENT_WAIT, RENDERSCALE_SIGNAL_ACQUIRE_FENCE, RENDERSCALE_SIGNAL_GPU_FENCE };

/// Why present wait is offered but not used: frames were never reported shown, or before the GPU had finished them.
typedef uint32_t renderscale_present_wait_fault;
enum { RENDERSCALE_FAULT_NONE, RENDERSCALE_FAULT_MISSING, RENDERSCALE_FAULT_EARLY };

/// Durations are in nanoseconds.
typedef struct renderscale_pacer_status {
  size_t structSize;
  renderscale_pacing_mode mode;  ///< the one in effect
  renderscale_pacing_signal signal;
  renderscale_present_wait_fault fault;
  uint32_t framesOnGpu;   ///< submitted and not finished
  int64_t cpu, gpu;       ///< predicted for the next frame
  int64_t margin;         ///< how much earlier than those two alone would ask the last frame was started
  int64_t refreshPeriod;  ///< as measured. 0 if it is unknown or variable
} renderscale_pacer_status;

/// Durations are in nanoseconds.
typedef struct renderscale_frame_timings {
  renderscale_frame id;
  renderscale_time input, submitted, gpuFinished, displayed;
  int64_t held;     ///< spent waiting in the pacer
  int64_t blocked;  ///< spent waiting for the swapchain
  int64_t cpu;      ///< from input to submission, less what was blocked
  int64_t gpu;      ///< from submission, or the end of the work before, to its own end; summed over its parts
  int64_t latency;  ///< from input to the refresh, or else to the end of the GPU's work; RENDERSCALE_NO_TIME if unknown
} renderscale_frame_timings;

/// One for each stream of guest frames. Any thread may call anything, and every wait is finite.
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

/// Waits until the next frame should start. Read input straight after it.
RENDERSCALE_C_API renderscale_frame renderscale_pacer_begin_frame(renderscale_pacer* pacer);
/// For a guest's vsync timer: once this time has come, begin a frame now. Neither call waits.
RENDERSCALE_C_API renderscale_time renderscale_pacer_next_frame_start(renderscale_pacer* pacer);
RENDERSCALE_C_API renderscale_frame renderscale_pacer_begin_frame_now(renderscale_pacer* pacer);
/// The frame will not be submitted.
RENDERSCALE_C_API renderscale_result renderscale_pacer_skip_frame(renderscale_pacer* pacer, renderscale_frame frame);

// Ending a frame. For Vulkan, a presenter or a swapchain makes these calls.

/// The GPU has been given some of the frame's work, and more will follow. If this returns true, report when the GPU has
/// finished all that it has now. The frames of such a host start later, by as much as the CPU and the GPU can overlap.
RENDERSCALE_C_API bool renderscale_pacer_submitted_part(renderscale_pacer* pacer, renderscale_frame frame);
RENDERSCALE_C_API renderscale_result renderscale_pacer_part_finished(renderscale_pacer* pacer, renderscale_frame frame,
                                                                     renderscale_time time);
/// The GPU has been given the last of the frame's work. Returns the frame, or a new one for 0.
RENDERSCALE_C_API renderscale_frame renderscale_pacer_submitted(renderscale_pacer* pacer, renderscale_frame frame);
/// Waits for what the mode asks between submitting and presenting.
RENDERSCALE_C_API renderscale_result renderscale_pacer_wait_to_present(renderscale_pacer* pacer,
                                                                       renderscale_frame frame);
/// The swapchain has kept the frame waiting from then until now.
RENDERSCALE_C_API renderscale_result renderscale_pacer_blocked_since(renderscale_pacer* pacer, renderscale_frame frame,
                                                                     renderscale_time since);
/// The GPU has finished this frame, and so all before it.
RENDERSCALE_C_API renderscale_result renderscale_pacer_gpu_finished(renderscale_pacer* pacer, renderscale_frame frame,
                                                                    renderscale_time time);
/// The display shows this frame, and so is done with all before it.
RENDERSCALE_C_API renderscale_result renderscale_pacer_displayed(renderscale_pacer* pacer, renderscale_frame frame,
                                                                 renderscale_time time);
/// The frame will never be reported shown, as when its swapchain is out of date.
RENDERSCALE_C_API renderscale_result renderscale_pacer_discarded(renderscale_pacer* pacer, renderscale_frame frame);
/// Call it for each new swapchain too: frames presented until now are no longer waited for.
RENDERSCALE_C_API renderscale_result renderscale_pacer_set_display(renderscale_pacer* pacer,
                                                                   const renderscale_display_state* display);

// For plots, and for modes of the host's own.

/// False if it gave up.
RENDERSCALE_C_API bool renderscale_pacer_wait_for_gpu(renderscale_pacer* pacer, renderscale_frame frame);
RENDERSCALE_C_API renderscale_time renderscale_pacer_now(const renderscale_pacer* pacer);
RENDERSCALE_C_API renderscale_result renderscale_pacer_get_status(const renderscale_pacer* pacer,
                                                                  renderscale_pacer_status* status);
/// Writes the latest frames, oldest first, and returns how many. The pacer keeps 256.
RENDERSCALE_C_API size_t renderscale_pacer_timings(const renderscale_pacer* pacer, renderscale_frame_timings* timings,
                                                   size_t capacity);
