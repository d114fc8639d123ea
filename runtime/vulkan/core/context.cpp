#include <renderscale/vulkan/context.hpp>

#include "runtime/vulkan/core/core.hpp"
#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {

Expected<Context> Context::create(const Device& device, ContextOptions options) {
  const Allocator& allocator = options.allocator;
  RENDERSCALE_TRY(require(!allocator.bindImage == !allocator.free && !allocator.bindBuffer == !allocator.free,
                          "an allocator needs all three functions"));
  const Expected<Functions> functions = Functions::load(device);
  if (!functions) return functions.error();
  auto core = std::make_unique<Core>(device, *functions, std::move(options));
  RENDERSCALE_TRY(core->scratch.create());
  return Context(std::move(core));
}

Context::Context(std::unique_ptr<Core> core) : core_(std::move(core)) {}
Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

Status Context::advance(uint64_t current, uint64_t firstUnfinished) {
  RENDERSCALE_TRY(require(core_->timeline.advance(current, firstUnfinished),
                          "the current frame has fallen, or is said to be finished"));
  core_->temporaries.dropUnused();
  return {};
}

void Context::retire(std::function<void()> destroy) {
  if (destroy) core_->timeline.callWhenFinished(std::move(destroy));
}

Expected<TableSet> Context::tableSet(std::span<const Report* const> shaders) {
  std::vector<Table> tables;
  gatherTables(shaders, tables);
  const auto layout = core_->tableLayouts.get(shaders, tables);
  if (!layout) return layout.error();
  return *layout != nullptr ? TableSet{(*layout)->set, *(*layout)->descriptors.handle} : TableSet();
}

PolicyOptions Context::policyOptions() const {
  const Gpu& gpu = core_->gpu;
  VkDeviceSize largest = 0;
  for (const VkMemoryHeap& heap : std::span(gpu.memory.memoryHeaps, gpu.memory.memoryHeapCount)) {
    if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) largest = std::max(largest, heap.size);
  }
  // Viewports may be at least as large as framebuffers.
  return {.maxSide = std::min(
              {gpu.limits.maxImageDimension2D, gpu.limits.maxFramebufferWidth, gpu.limits.maxFramebufferHeight}),
          .memoryBudget = largest / 2,
          .maxGroups = {gpu.limits.maxComputeWorkGroupCount[0], gpu.limits.maxComputeWorkGroupCount[1]}};
}

float Context::lineWidth(Resolution target, float nativeWidth) const {
  const auto [narrowest, widest] = core_->gpu.limits.lineWidthRange;
  return core_->wideLines ? std::clamp(target.lineWidth(nativeWidth), narrowest, widest) : 1;
}

TextureInfo textureInfo(const VkImageCreateInfo& info) {
  constexpr VkImageCreateFlags kFixedSize = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT | VK_IMAGE_CREATE_SPARSE_BINDING_BIT;
  const bool isFlat =
      info.imageType == VK_IMAGE_TYPE_2D && info.tiling == VK_IMAGE_TILING_OPTIMAL && (info.flags & kFixedSize) == 0;
  return {.size = {info.extent.width, info.extent.height},
          .levels = info.mipLevels,
          .layers = info.arrayLayers * info.extent.depth,
          .samples = static_cast<uint32_t>(info.samples),
          .bytesPerTexel = std::max(1U, texelBytes(info.format, aspectsOf(info.format))),
          .shape = isFlat ? Shape::Flat : Shape::Other,
          .texels = texelsOf(info.format)};
}

}  // namespace renderscale::vulkan
