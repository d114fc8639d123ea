// Marks what a shared library exports; all else is hidden. For C and C++.
#pragma once

// RENDERSCALE_PRIVATE is for a nested class, which would otherwise be exported along with the outer one.
#if defined(_WIN32) && defined(RENDERSCALE_BUILDING_SHARED)
#define RENDERSCALE_API __declspec(dllexport)
#define RENDERSCALE_PRIVATE
#elif defined(_WIN32)
// No data is exported, and functions link without dllimport, so users define nothing for either kind of library.
#define RENDERSCALE_API
#define RENDERSCALE_PRIVATE
#else
#define RENDERSCALE_API __attribute__((visibility("default")))
#define RENDERSCALE_PRIVATE __attribute__((visibility("hidden")))
#endif
