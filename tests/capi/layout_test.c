// What bindings in other languages rely on, and no compiler checks for them. It is built with the smallest enums.
#include <vulkan/vulkan_core.h>

#include "check.h"

/// One that has no structSize can never change.
#define CHECK_SIZE(name, bytes) CHECK(sizeof(renderscale_##name) == (bytes))

int main(void) {
  CHECK_SIZE(result, 4);
  CHECK_SIZE(attachment, 12);
  CHECK_SIZE(binding, 8);
  CHECK_SIZE(bound_array, 16);
  CHECK_SIZE(bound_texture, 20);
  CHECK_SIZE(clock, 3 * sizeof(void*));
  CHECK_SIZE(conversion, 36);
  CHECK_SIZE(element, 28);
  CHECK_SIZE(extent, 8);
  CHECK_SIZE(frame_timings, 80);
  CHECK_SIZE(groups, 12);
  CHECK_SIZE(rect, 16);
  CHECK_SIZE(resolution, 16);
  CHECK_SIZE(scale, 8);
  CHECK_SIZE(slot, 12);
  CHECK_SIZE(table, 24);
  CHECK_SIZE(table_entry, 16);
  CHECK_SIZE(texture_id, 8);
  CHECK_SIZE(viewport, 16);
  CHECK_SIZE(vk_device, 4 * sizeof(void*));
  if (sizeof(void*) == 8) {
    CHECK_SIZE(vk_allocation, 16);
    CHECK_SIZE(vk_buffer_slice, 16);
    CHECK_SIZE(vk_layout, 16);
    CHECK_SIZE(vk_query_results, 48);
    CHECK_SIZE(vk_table_set, 16);
  }
}
