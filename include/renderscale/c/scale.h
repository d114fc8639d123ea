// Converts between native units and host units, rounding exactly as patched shaders do. See scale.hpp.
#pragma once

#include <renderscale/c/report.h>

/// From 0.25 to 16 on each axis.
typedef struct renderscale_scale {
  float x, y;
} renderscale_scale;

typedef struct renderscale_extent {
  uint32_t width, height;
} renderscale_extent;

typedef struct renderscale_rect {
  int32_t x, y;
  uint32_t width, height;
} renderscale_rect;

/// A negative width or height flips the viewport.
typedef struct renderscale_viewport {
  float x, y, width, height;
} renderscale_viewport;

/// A dispatch's group counts.
typedef struct renderscale_groups {
  uint32_t x, y, z;
} renderscale_groups;

/// The native and the host size of an image or a pass. No side may be 0.
typedef struct renderscale_resolution {
  renderscale_extent native, host;
} renderscale_resolution;

/// One vec4 of the scale table.
typedef struct renderscale_table_entry {
  float scaleX, scaleY, nativeWidth, nativeHeight;
} renderscale_table_entry;

RENDERSCALE_C_API renderscale_resolution renderscale_at_level(renderscale_resolution resolution, uint32_t level);
/// The host texels that a native rectangle owns. Rectangles that touch on the native grid also touch on the host grid.
/// Below scale 1 the result can be empty.
RENDERSCALE_C_API renderscale_rect renderscale_host_rect(renderscale_resolution target, renderscale_rect native);
RENDERSCALE_C_API renderscale_viewport renderscale_host_viewport(renderscale_resolution target,
                                                                 renderscale_viewport native);
RENDERSCALE_C_API renderscale_groups renderscale_host_groups(renderscale_resolution target, renderscale_dispatch rule,
                                                             renderscale_groups native);
/// The width of a line in host pixels. You must still clamp it to the device's limits.
RENDERSCALE_C_API float renderscale_host_line_width(renderscale_resolution target, float native);
RENDERSCALE_C_API float renderscale_host_depth_bias_slope(renderscale_resolution target, float native);
/// Converts an occlusion query's result to the count that the guest expects. It returns 0 only if no sample passed.
RENDERSCALE_C_API uint64_t renderscale_native_samples(renderscale_resolution target, uint64_t passed);
/// The largest rectangle of the picture's shape that fits the window, centred in it.
RENDERSCALE_C_API renderscale_rect renderscale_letterbox(renderscale_extent picture, renderscale_extent window);
/// The same, but the size is an integer multiple of the picture's, if one fits.
RENDERSCALE_C_API renderscale_rect renderscale_whole_fit(renderscale_extent picture, renderscale_extent window);

/// The entry of a texture. It is also right as entry 0 of a draw of triangles whose viewport is the whole target.
RENDERSCALE_C_API renderscale_table_entry renderscale_image_entry(renderscale_resolution resolution);
/// Entry 0 of a dispatch.
RENDERSCALE_C_API renderscale_table_entry renderscale_dispatch_entry(renderscale_resolution target,
                                                                     renderscale_groups native);
