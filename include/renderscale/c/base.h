// What all of the C API shares.
//
// Each function stands for the C++ one of the same name, whose rules on threads and lifetimes it keeps.
//
// A struct that starts with `structSize` may grow in a later version. Zero it and set that member to its sizeof, also
// where a function is to fill it. In such a struct, 0 always means the default. Other structs never change.
//
// No pointer may be null, but for empty arrays, callbacks, what a destroy function takes, and where a comment allows
// it. A function that is given a bad argument changes nothing and sets the last error. If it has no code to return, it
// returns zeros.
//
// If the heap runs out or a thread can't start, a function returns RENDERSCALE_ERROR_OUT_OF_MEMORY, or
// VK_ERROR_OUT_OF_HOST_MEMORY, or zeros. What it was changing may then only be destroyed, and what it was recording
// must not be submitted.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <renderscale/export.h>

#ifdef __cplusplus
#define RENDERSCALE_C_API extern "C" RENDERSCALE_API
#else
#define RENDERSCALE_C_API RENDERSCALE_API
#endif

typedef enum renderscale_result {
  RENDERSCALE_OK,
  RENDERSCALE_ERROR_ARGUMENT,              ///< a null pointer, a wrong structSize, or a value out of range
  RENDERSCALE_ERROR_MALFORMED,             ///< not SPIR-V, truncated, or broken; or a bad rule file
  RENDERSCALE_ERROR_TOO_LARGE,             ///< the module is past one of the patcher's limits
  RENDERSCALE_ERROR_ALREADY_PATCHED,       ///< patching again would scale twice
  RENDERSCALE_ERROR_BAD_OPTIONS,           ///< the table's place or a slot is taken, or makes no sense
  RENDERSCALE_ERROR_OUT_OF_MEMORY,         ///< the heap has run out
  RENDERSCALE_RESULT_MAX_ENUM = INT32_MAX  ///< never returned; it keeps the type 32 bits wide
} renderscale_result;

/// Why this thread's last failed call failed, such as "renderscale_patch: patcher is null". Empty if none has.
/// The thread's next failure overwrites it.
RENDERSCALE_C_API const char* renderscale_last_error(void);
