// Gives the driver the state that the program has set, in host units and with twins. Most of it is put off until a draw
// or dispatch, since only then are the pipeline's layout and the target's scale known.
#pragma once

#include "layer/replay/state.hpp"

namespace renderscale::layer {

class Binder {
public:
  explicit Binder(Objects& objects) : objects_(objects), vk_(objects.gpu.vk) {}

  void begin(VkCommandBuffer commands);
  /// Handles a command that binds or sets state which Binder tracks. Returns false for any other command.
  bool replay(const Command& command);
  /// Call this after the layer's own kernels have run, since they replace the compute bindings and the push constants.
  void forgetCompute();
  /// Call this at the start of a subpass with multiview, where Vulkan makes all state undefined.
  void forgetAll();
  /// Call this before each render pass and dispatch, after its conversions. If those changed any twin, all sets are
  /// bound again.
  void setTarget(Resolution target);

  /// `table` is null if the pipeline reads no scale table. `variant` is null to use the program's own pipeline.
  void bindForDraw(VkDescriptorSet table, VkPipeline variant);
  void bindForDispatch(VkDescriptorSet table, VkPipeline variant);

  [[nodiscard]] const State& state() const { return state_; }
  /// True if state has changed since the last bindForDraw(), so that the next draw must call it again.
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
  /// The definition of the layout with which constants_ were last pushed; 0 to push again.
  uint64_t constantsLayout_ = 0;

  // The sizes that the driver was last given, in native units. An empty value means that the size must be set again.
  bool areSizesStale_ = true;
  std::pair<bool, bool> counts_;
  Rectangles<VkViewport> viewports_;
  Rectangles<VkRect2D> scissors_;
  std::optional<float> lineWidth_;
  std::optional<std::array<float, 3>> depthBias_;

  Arena scratch_;
};

}  // namespace renderscale::layer
