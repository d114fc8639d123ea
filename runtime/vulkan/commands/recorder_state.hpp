// What a Recorder holds. Its functions are in recorder.cpp, transfers.cpp and queries.cpp.
#pragma once

#include "runtime/vulkan/commands/regions.hpp"
#include "runtime/vulkan/commands/resampler.hpp"
#include "runtime/vulkan/commands/table_binder.hpp"

namespace renderscale::vulkan {

struct Recorder::State {
  explicit State(Core& shared) : core(shared) {}

  /// Resolves VK_REMAINING_ARRAY_LAYERS in the regions, and checks all arguments. The result is valid until the next
  /// transfer.
  template <class Other, class Region, class... Options>
  Expected<std::span<const Region>> accept(const Image& image, const Other& other, Regions<Region> regions,
                                           Options... options);
  void gather(const Surface& from, const Surface& to, Extent size);
  /// Gathers each aspect in turn. It is for single-sampled texels that are not reinterpreted.
  void gatherAspects(Surface from, Surface to, VkExtent3D size, VkFormat format, VkImageAspectFlags aspects);

  Core& core;
  const Functions& vk = core.gpu.vk;
  VkCommandBuffer commands = VK_NULL_HANDLE;
  RegionLists regionLists;
  Resampler resampler{core};
  TableMemory tableMemory{core};
  TableBinder tables{core, tableMemory};
};

}  // namespace renderscale::vulkan
