// The rules that the whole C API follows. docs/concepts.md defines the terms that these headers use.
//
// Each function stands for the C++ function of the same name, and follows the same rules on threads and lifetimes. The
// C++ headers describe each in more detail.
//
// A struct that starts with `structSize` may grow in a later version. Zero it and set that member to its sizeof, even
// if a function is going to fill it. In such a struct, 0 always means the default. Other structs never change.
//
// A pointer must not be null, except for an empty array, a callback, the argument of a destroy function, or where a
// comment allows it. A function that gets a bad argument changes nothing and sets the last error. If it returns a value
// and not a code, that value is all zeros.
//
// If the heap runs out or a thread can't start, a function returns RENDERSCALE_ERROR_OUT_OF_MEMORY, or
// VK_ERROR_OUT_OF_HOST_MEMORY, or zeros. After that you may only destroy the object that it was changing, and must not
// submit the command buffer that it was recording.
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
  RENDERSCALE_ERROR_MALFORMED,             ///< the input is not SPIR-V, is broken, or is a bad rule file
  RENDERSCALE_ERROR_TOO_LARGE,             ///< the module is past one of the patcher's limits
  RENDERSCALE_ERROR_ALREADY_PATCHED,       ///< the module was patched before, and would be scaled twice
  RENDERSCALE_ERROR_BAD_OPTIONS,           ///< the table's place or a slot is taken or impossible
  RENDERSCALE_ERROR_OUT_OF_MEMORY,         ///< the heap has run out
  RENDERSCALE_RESULT_MAX_ENUM = INT32_MAX  ///< never returned; it keeps the type 32 bits wide
} renderscale_result;

/// Why this thread's last failed call failed, such as "renderscale_patch: patcher is null". Empty if none has.
/// The thread's next failure overwrites it.
RENDERSCALE_C_API const char* renderscale_last_error(void);
