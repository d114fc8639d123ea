// A vkGetInstanceProcAddr that counts the library's objects, and makes its calls fail on demand.
#pragma once

#include <atomic>
#include <cstdint>

#include <vulkan/vulkan_core.h>

namespace renderscale::test {

struct Faults {
  /// Among the calls that create, allocate, bind or map, the one with this number fails, and so many after it.
  int64_t failAt = INT64_MAX;
  int64_t failuresAfter = 0;
  VkResult failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;

  std::atomic<int64_t> calls = 0;
  std::atomic<int64_t> liveObjects = 0;
  std::atomic<size_t> setsBound = 0;
};
inline Faults faults;

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL faultyLoader(VkInstance instance, const char* name);

}  // namespace renderscale::test
