// What a Recorder holds. Its functions are in recorder.cpp and transfers.cpp.
#pragma once

#include "runtime/vulkan/commands/resampler.hpp"
#include "runtime/vulkan/commands/table_binder.hpp"

namespace renderscale::vulkan {

struct Recorder::State {
  explicit State(Core& shared) : core(shared) {}

  /// Single-sampled texels, of any aspects.
  void gather(Surface from, Surface to, VkExtent3D size, VkFormat format, VkImageAspectFlags aspects);

  Core& core;
  const Functions& vk = core.gpu.vk;
  VkCommandBuffer commands = VK_NULL_HANDLE;
  Resampler resampler{core};
  TableMemory tableMemory{core};
  TableBinder tables{core, tableMemory};
};

}  // namespace renderscale::vulkan
