// Replays copies, blits, resolves, clears of images, barriers, events and copies of query results.
#pragma once

#include "layer/replay/converter.hpp"
#include "layer/replay/fit.hpp"

namespace renderscale::layer {

class Transfers {
public:
  Transfers(Objects& objects, Converter& converter, Fit& fit)
      : objects_(objects), gpu_(objects.gpu), converter_(converter), fit_(fit) {}

  /// Replays one of those commands, and returns false for any other. Barriers may also come inside a render pass.
  bool replay(const Command& command);

private:
  [[nodiscard]] VkCommandBuffer commands() const { return converter_.recorder.commands(); }
  [[nodiscard]] Image& imageOf(VkImage handle) const { return *objects_.images.images.get(handle); }

  template <class Info, class Record>
  void betweenImages(const Command& command, const Info& info, Record record);
  template <class Info>
  void withBuffer(const Command& command, const Info& info);
  template <class Clear>
  void clear(Clear command);
  /// Returns whether any of the barriers acquires a resource from another queue family.
  template <class Barrier>
  bool foldFamilies(const Barrier*& barriers, uint32_t& count);
  /// Notes the images' new layouts, and returns the barriers rewritten for the real queue and for twins.
  template <class Barriers>
  Barriers follow(Barriers all);
  void barrier(const VkDependencyInfo& info);
  const VkDependencyInfo* withoutImages(const VkDependencyInfo* infos, uint32_t count);
  void copyResults(const cmd::CopyQueryPoolResults& command);

  Objects& objects_;
  Gpu& gpu_;
  Converter& converter_;
  Fit& fit_;
  Arena scratch_;
};

}  // namespace renderscale::layer
