// What all the Vulkan helpers share: the device, a memory allocator, and a frame counter that tells when old objects
// can be destroyed.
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
  void* mapped = nullptr;  ///< the address of a mapped buffer
};

/// Your own memory allocator. Give all three functions or none. Each bind function allocates memory and binds it. They
/// may be called on any thread that uses the library.
struct Allocator {
  std::function<VkResult(VkImage, Allocation&)> bindImage{};
  /// Mapped memory must be host-coherent. Other memory should be device-local.
  std::function<VkResult(VkBuffer, bool mapped, Allocation&)> bindBuffer{};
  std::function<void(Allocation)> free{};
};

struct ContextOptions {
  /// By default, images of up to 8 MiB share blocks of memory, and larger ones get their own.
  Allocator allocator{};
  /// Whether you have enabled the device feature wideLines. The library itself needs no optional feature.
  bool wideLines = false;
  /// This matters only if the device has VK_EXT_conditional_rendering enabled. Set it to promise that you end
  /// conditional rendering before every transfer and conversion. Without the promise, transfers use many copy commands
  /// in place of shaders, which the condition could skip, and the few transfers that need a shader are refused.
  bool transfersAreUnconditional = false;
  /// Set it to false if you have not enabled the device feature largePoints. Points then don't grow with the scale.
  bool largePoints = true;
};

/// The descriptor set that holds nothing but a pipeline's scale tables.
struct TableSet {
  uint32_t index = 0;                             ///< its place in the pipeline layout
  VkDescriptorSetLayout layout = VK_NULL_HANDLE;  ///< owned by the context; null if the shaders need no such set
};

struct Core;

/// A context is thread-safe. Everything that is recorded through it must go to one queue, which supports graphics and
/// compute. Destroy the context last, when that queue is idle.
class RENDERSCALE_API Context {
public:
  /// Allocates 13 MB of device memory, through which images of any size are resampled.
  static Expected<Context> create(const Device& device, ContextOptions options = {});
  Context(Context&&) noexcept;
  Context& operator=(Context&&) noexcept;
  ~Context();

  /// Tells the context your count of frames or submissions, which may start anywhere but never falls. Commands that are
  /// recorded from now on belong to frame `current`, and the GPU has finished every frame before `firstUnfinished`. The
  /// library reuses and frees memory only here, so call it every frame, between command buffers.
  Status advance(uint64_t current, uint64_t firstUnfinished);
  /// Calls the function once the GPU has finished the current frame. Use it to destroy your old images and
  /// framebuffers.
  void retire(std::function<void()> destroy);

  /// Returns the set that a pipeline's layout needs, so that Recorder can bind the scale tables of these shaders.
  Expected<TableSet> tableSet(std::span<const Report* const> shaders);
  /// Options with this device's limits. The memory budget is half of what VK_EXT_memory_budget reports as free now.
  /// Without that extension, it is half of the largest heap on a discrete GPU, and a quarter on any other.
  [[nodiscard]] PolicyOptions policyOptions() const;
  /// The value for vkCmdSetLineWidth, clamped to what the device allows.
  [[nodiscard]] float lineWidth(Resolution target, float nativeWidth) const;
  /// Like toHost(), but returns kMisuse if the result exceeds the device's limits. Pass::exactViewport prevents that.
  [[nodiscard]] Expected<VkViewport> viewport(Resolution target, const VkViewport& native) const;

  [[nodiscard]] Core& core() const { return *core_; }  ///< for the library's own use

private:
  explicit Context(std::unique_ptr<Core> core);

  std::unique_ptr<Core> core_;
};

/// Describes an image for Policy::create(). The size in `info` is the native size.
RENDERSCALE_API TextureInfo textureInfo(const VkImageCreateInfo& info);

}  // namespace renderscale::vulkan
