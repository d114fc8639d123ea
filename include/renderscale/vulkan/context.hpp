// What the Vulkan helpers share: the device, memory, and the count of frames by which old objects are destroyed.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include <renderscale/export.h>
#include <renderscale/policy.hpp>
#include <renderscale/vulkan/device.hpp>

namespace renderscale::vulkan {

struct Allocation {
  uint64_t handle = 0;     ///< the allocator's own, such as a VmaAllocation
  void* mapped = nullptr;  ///< for a mapped buffer
};

/// Each bind function allocates memory and binds it. Give all three functions or none. They are called on any thread
/// that uses the library.
struct Allocator {
  std::function<VkResult(VkImage, Allocation&)> bindImage{};
  /// Mapped memory must be host-coherent. Other memory should be device-local.
  std::function<VkResult(VkBuffer, bool mapped, Allocation&)> bindBuffer{};
  std::function<void(Allocation)> free{};
};

struct ContextOptions {
  /// By default, images of up to 8 MiB share blocks of memory, and larger ones get their own.
  Allocator allocator{};
  /// Whether the host has enabled this feature. The library itself needs none.
  bool wideLines = false;
  /// For a device with VK_EXT_conditional_rendering enabled: the host ends that before every transfer and conversion.
  /// Without this promise they use many copies in place of shaders, and the few that can't do without are refused.
  bool transfersAreUnconditional = false;
  /// Set it to false if the host has not enabled this feature. Points then keep their size in host pixels.
  bool largePoints = true;
};

/// The descriptor set that holds nothing but a pipeline's scale tables.
struct TableSet {
  uint32_t index = 0;                             ///< its place in the pipeline layout
  VkDescriptorSetLayout layout = VK_NULL_HANDLE;  ///< the context's; null if the shaders need no such set
};

struct Core;

/// Thread-safe. All that is recorded through one context must go to one queue, for graphics and compute. Destroy it
/// last, when that queue is idle.
class RENDERSCALE_API Context {
public:
  /// Allocates 13 MB of device memory, through which images of any size are resampled.
  static Expected<Context> create(const Device& device, ContextOptions options = {});
  Context(Context&&) noexcept;
  Context& operator=(Context&&) noexcept;
  ~Context();

  /// Tells the host's own count of frames or submissions, which starts at 0 or later and never falls. Commands
  /// recorded from now on belong to `current`, and the GPU has finished every frame before `firstUnfinished`.
  /// Memory is reused and freed only here, so call it every frame, between command buffers.
  Status advance(uint64_t current, uint64_t firstUnfinished);
  /// Calls the function once the current frame has finished: for the host's own old images and framebuffers.
  void retire(std::function<void()> destroy);

  /// For the layout of a pipeline whose tables Recorder is to bind.
  Expected<TableSet> tableSet(std::span<const Report* const> shaders);
  /// The device's limits, and as the memory budget half of what VK_EXT_memory_budget says is free just now. Without
  /// that extension, it is half of the largest heap of a discrete GPU, and a quarter of any other's.
  [[nodiscard]] PolicyOptions policyOptions() const;
  /// For vkCmdSetLineWidth, within what the device allows.
  [[nodiscard]] float lineWidth(Resolution target, float nativeWidth) const;
  /// toHost(), but a kMisuse if the result is past the device's limits, which Pass::exactViewport prevents.
  [[nodiscard]] Expected<VkViewport> viewport(Resolution target, const VkViewport& native) const;

  [[nodiscard]] Core& core() const { return *core_; }  ///< for the library's own use

private:
  explicit Context(std::unique_ptr<Core> core);

  std::unique_ptr<Core> core_;
};

/// What the policy needs to know of an image with this native size.
RENDERSCALE_API TextureInfo textureInfo(const VkImageCreateInfo& info);

}  // namespace renderscale::vulkan
