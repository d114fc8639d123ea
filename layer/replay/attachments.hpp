// Handles the commands that begin a render pass: lists their attachments, and records them with twins in place.
#pragma once

#include "layer/objects/objects.hpp"

namespace renderscale::layer {

constexpr bool beginsPass(Op op) {
  return op == Op::BeginRenderPass || op == Op::BeginRenderPass2 || op == Op::BeginRendering;
}

class Attachments {
public:
  struct Slot {
    View* view = nullptr;
    Writes writes = Writes::Always;
  };

  explicit Attachments(Objects& objects) : objects_(objects), vk_(objects.gpu.vk) {}

  /// Lists the attachments of a command that begins a render pass. The list is valid until the next call of of().
  std::span<const Slot> of(const Command& begin);
  /// Records the command that of() last saw, or one that resumes its render pass. The contents are always declared
  /// inline, since secondary command buffers are replayed inline. Records nothing if Gpu::isLost gets set.
  void begin(VkCommandBuffer commands, const Command& command, Resolution target);

private:
  void listRenderPass(const VkRenderPassBeginInfo& info);
  void listRendering(const VkRenderingInfo& info);
  VkRenderPassBeginInfo enterRenderPass(VkRenderPassBeginInfo info, Resolution target);
  VkRenderingInfo toTwins(VkRenderingInfo info, Resolution target);

  Objects& objects_;
  const DeviceFunctions& vk_;
  std::vector<Slot> slots_;
  Arena scratch_;
};

}  // namespace renderscale::layer
