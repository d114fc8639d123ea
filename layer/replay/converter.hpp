// Carries out the policy's conversions, between the program's commands.
#pragma once

#include "layer/objects/objects.hpp"

namespace renderscale::layer {

class Converter {
public:
  explicit Converter(Objects& objects) : recorder(objects.gpu.context), gpu_(objects.gpu), images_(objects.images) {}

  /// `ask` calls the policy, and returns the decision that has the conversions. It is called again for a lower scale if
  /// memory runs out.
  template <class Ask>
  const Decision& decide(Ask ask) {
    for (;;) {
      const Decision& decision = ask();
      if (decision.conversions.empty() || convertOrRefuse(decision.conversions)) return decision;
    }
  }
  /// For a command that only the driver knows how to do.
  void makeNative(const Image& image);

  /// Runs the recorder's transfers, which may use shaders that the program's condition must not skip.
  template <class Record>
  void transfer(Record record) {
    if (condition != nullptr) gpu_.vk.vkCmdEndConditionalRenderingEXT(recorder.commands());
    record();
    if (condition != nullptr) play(gpu_.vk, recorder.commands(), *condition);
    hasRunKernels = true;
  }
  /// Between all commands. Subresources that are to be in no layout stay as they are.
  void transition(const Image& image, VkImage handle, std::span<const Layouts> from, std::span<const Layouts> to);

  vulkan::Recorder recorder;
  const Command* condition = nullptr;  ///< the one that began conditional rendering
  // Until their readers clear them.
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

/// For Converter::transition(): all subresources alike.
constexpr std::array<Layouts, 1> allIn(VkImageLayout layout) { return {{{layout, layout}}}; }

}  // namespace renderscale::layer
