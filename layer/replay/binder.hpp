// Gives the driver the program's state, in host units and with twins. That waits for a draw or dispatch, since only
// then are the pipeline's layout and the target's scale known.
#pragma once

#include "layer/replay/state.hpp"

namespace renderscale::layer {

class Binder {
public:
  explicit Binder(Objects& objects) : objects_(objects), vk_(objects.gpu.vk) {}

  void begin(VkCommandBuffer commands);
  /// Returns false for a command that is none of its business.
  bool replay(const Command& command);
  /// After our own kernels have run.
  void forgetCompute();
  /// At the start of a subpass with multiview, where the driver's state becomes undefined.
  void forgetAll();
  /// Before each pass and dispatch, whose conversions may have brought other images into use.
  void setTarget(Resolution target);

  /// `table` is null for a pipeline that reads none, and `variant` for the program's own pipeline.
  void bindForDraw(VkDescriptorSet table, VkPipeline variant);
  void bindForDispatch(VkDescriptorSet table, VkPipeline variant);

  [[nodiscard]] const State& state() const { return state_; }
  /// Whether the next draw may need bindForDraw(), even with the same table.
  bool hasChanges = false;

private:
  /// What the driver has at one bind point.
  struct Bound {
    VkPipeline pipeline = VK_NULL_HANDLE;
    uint64_t layout = 0;
    VkDescriptorSet table = VK_NULL_HANDLE;
  };

  void bind(VkPipelineBindPoint which, Bound& bound, VkDescriptorSet table, VkPipeline variant);
  void push(VkPipelineBindPoint which, const BindPoint& point, uint32_t set);
  void setSizes();
  void forgetSizes();

  Objects& objects_;
  const DeviceFunctions& vk_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  State state_;
  std::array<std::byte, kMostConstantBytes> constants_{};
  Resolution target_;
  uint64_t twinsRevision_ = 0;

  Bound graphics_;
  Bound compute_;
  uint64_t constantsLayout_ = 0;  ///< 0 once they have changed

  // In native units, and as far as they are known.
  bool areSizesStale_ = true;
  std::pair<bool, bool> counts_;
  Rectangles<VkViewport> viewports_;
  Rectangles<VkRect2D> scissors_;
  std::optional<float> lineWidth_;
  std::optional<std::array<float, 3>> depthBias_;

  Arena scratch_;
};

}  // namespace renderscale::layer
