// Carries out the policy's conversions, between the program's commands.
#pragma once

#include "layer/objects/objects.hpp"

namespace renderscale::layer {

class Converter {
public:
  explicit Converter(Objects& objects) : recorder(objects.gpu.context), gpu_(objects.gpu), images_(objects.images) {}

  /// Calls `ask`, which returns a decision of the policy, and records that decision's conversions. If memory for a twin
  /// runs out, the decision is refused, and `ask` is called again to get one at a lower scale.
  template <class Ask>
  const Decision& decide(Ask ask) {
    for (;;) {
      const Decision& decision = ask();
      if (decision.conversions.empty() || convertOrRefuse(decision.conversions)) return decision;
    }
  }
  /// Converts an image to native size. This is the fallback when an operation can't be done on the twin.
  void makeNative(const Image& image);

  /// Calls `record`, which records transfers with `recorder`. Those may run kernels, so the program's conditional
  /// rendering is ended around them, or its condition could skip them.
  template <class Record>
  void transfer(Record record) {
    if (condition != nullptr) gpu_.vk.vkCmdEndConditionalRenderingEXT(recorder.commands());
    record();
    if (condition != nullptr) play(gpu_.vk, recorder.commands(), *condition);
    hasRunKernels = true;
  }
  /// Records a barrier between all earlier and all later commands, which changes the layouts of `handle`: the image
  /// itself or a twin. `from` and `to` have one element for each subresource, or one for all. A subresource whose new
  /// layout is undefined is skipped.
  void transition(const Image& image, VkImage handle, std::span<const Layouts> from, std::span<const Layouts> to);

  vulkan::Recorder recorder;
  const Command* condition = nullptr;  ///< the command that began conditional rendering, while that is active
  // Converter only sets these flags. Replayer clears hasRunKernels when it has Binder restore the compute state. Scaler
  // clears hasConverted when it submits, and gives that submission a fence.
  bool hasRunKernels = false;
  bool hasConverted = false;

private:
  bool convertOrRefuse(std::span<const Conversion> conversions);
  void convert(const Conversion& conversion, std::unique_ptr<Twin> twin);
  void resample(const Image& image, const vulkan::Image& from, const vulkan::Image& to, bool filters);

  Gpu& gpu_;
  Images& images_;
  std::vector<std::unique_ptr<Twin>> newTwins_;
  std::vector<VkImageMemoryBarrier> barriers_;
};

/// The layouts to give to Converter::transition() when all subresources have the same one.
constexpr std::array<Layouts, 1> allIn(VkImageLayout layout) { return {{{layout, layout}}}; }

}  // namespace renderscale::layer
