// Turns the program's command lists into one command buffer for the driver. Each render pass is planned as a whole
// before it is recorded, so its conversions come before it, and it never has to be split.
#pragma once

#include "layer/replay/attachments.hpp"
#include "layer/replay/binder.hpp"
#include "layer/replay/plan.hpp"
#include "layer/replay/tables.hpp"
#include "layer/replay/transfers.hpp"

namespace renderscale::layer {

class Replayer {
public:
  Replayer(Objects& objects, Converter& converter, Fit& fit)
      : objects_(objects), gpu_(objects.gpu), converter_(converter), fit_(fit) {}

  /// Appends a list's commands to steps_, with the commands of secondary lists inline.
  void add(const CommandList& list);
  /// Records all the added commands. Returns false if memory ran out, so that a draw or dispatch is missing.
  bool replay(VkCommandBuffer commands);

private:
  /// Plans the render pass that begins at steps_[first], and records its conversions. Returns the step after its end.
  size_t planPass(size_t first);
  void notePicture(std::span<const Attachments::Slot> slots, bool isScene);
  /// Returns the scale tables for plan_.draws[draw], or null if memory has run out.
  const Tables::Room* tableFor(size_t draw, TableEntry target, bool isWrittenByGpu = false);
  void recordPass(size_t first, size_t end);
  void enterSubpass(std::span<const uint32_t> viewMasks);
  void noteBackBuffer();
  void dispatch(const Command& command);
  void replayOther(const Command& command);
  void beginQuery(VkQueryPool pool, uint32_t query);
  void followConversions(Resolution target);

  Objects& objects_;
  Gpu& gpu_;
  Converter& converter_;
  Fit& fit_;
  Attachments attachments_{objects_};
  Binder binder_{objects_};
  Plan plan_{objects_, converter_};
  Tables tables_{objects_};
  Transfers transfers_{objects_, converter_, fit_};

  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  std::vector<const Command*> steps_;
  State planned_;
  std::vector<const Tables::Room*> rooms_;  ///< the scale tables for each of the plan's draws
  std::span<const uint32_t> viewMasks_;     ///< the view masks of this subpass and the later ones
  std::span<Resolution> occlusion_;  ///< the active occlusion query's entries in Queries::targets, one for each view
  bool isComplete_ = true;
};

}  // namespace renderscale::layer
