// The commands outside passes that name an image or read a query.
#pragma once

#include "layer/replay/converter.hpp"
#include "layer/replay/fit.hpp"

namespace renderscale::layer {

class Transfers {
public:
  Transfers(Objects& objects, Converter& converter, Fit& fit)
      : objects_(objects), gpu_(objects.gpu), converter_(converter), fit_(fit) {}

  /// Returns false for any other command. Barriers may also come inside a pass.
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
  /// Returns whether one of them is an acquire.
  template <class Barrier>
  bool foldFamilies(const Barrier*& barriers, uint32_t& count);
  /// Notes the images' layouts, and returns the same barriers for the real queue and the images that are in use.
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
