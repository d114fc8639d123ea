// What Textures holds. Its functions are in textures.cpp and texture_transfers.cpp.
#pragma once

#include "runtime/vulkan/commands/regions.hpp"
#include "runtime/vulkan/textures/image_store.hpp"

namespace renderscale::vulkan {

inline bool isOutOfMemory(Status status) {
  return status.code == VK_ERROR_OUT_OF_DEVICE_MEMORY || status.code == VK_ERROR_OUT_OF_HOST_MEMORY ||
         status.code == VK_ERROR_TOO_MANY_OBJECTS;
}

struct Textures::State {
  State(Core& shared, PolicyOptions policyOptions, TexturesOptions options)
      : core(shared), policy(std::move(policyOptions)), store(shared, std::move(options)) {}

  Status check(std::span<const TextureId> ids) const {
    return require(std::ranges::all_of(ids, [&](TextureId id) { return store.contains(id); }),
                   "an id names no texture");
  }
  Status check(TextureId id) const { return check({&id, 1}); }
  /// The draws' ids that have no image yet, including any that name no texture.
  [[nodiscard]] std::vector<TextureId> idsWithoutImages(std::span<const Pass> draws) const;

  /// Asks the policy, and brings the images in line with its decision. If memory runs out, it tries again at lower
  /// scales.
  template <class Decide>
  Expected<const Decision*> use(Recorder& recorder, std::span<const TextureId> ids, Decide decide) {
    RENDERSCALE_TRY(checkBegun(recorder.commands()));
    RENDERSCALE_TRY(check(ids));
    for (;;) {
      const Decision& decision = *decide();
      if (decision.conversions.empty() && ids.empty()) return &decision;
      const Status status = store.update(recorder, decision.conversions, ids, policy);
      if (status) return &decision;
      if (!policy.refuse() || !isOutOfMemory(status)) return status;
      store.keepHeadroom();
    }
  }

  [[gnu::noinline]] Expected<const Decision*> prepareFully(Recorder& recorder, const Pass& pass);

  /// Records a transfer between barriers. One of the ids may be the default, for a buffer.
  template <class Record>
  Status transfer(Recorder& recorder, TextureId from, TextureId to, Record record);
  template <class Region, class Record, class... Options>
  Status betweenImages(Recorder& recorder, TextureId from, TextureId to, Regions<Region> regions, Record record,
                       Options... options);
  template <class Record>
  Status withBuffer(Recorder& recorder, TextureId id, VkBuffer buffer, Touch how, Regions<VkBufferImageCopy> regions,
                    Record record);
  /// The part of makeView() that deals with images. The level and layer count within the parent's image.
  Status moveInto(Recorder& recorder, TextureId texture, TextureId parent, uint32_t level, uint32_t layer);

  Core& core;
  Policy policy;
  ImageStore store;
  std::vector<Rect> touched;  ///< the rectangles of the current transfer, kept to reuse the memory
  RegionLists regionLists;
};

}  // namespace renderscale::vulkan
