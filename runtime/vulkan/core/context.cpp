#include <renderscale/vulkan/context.hpp>

#include "runtime/vulkan/core/core.hpp"
#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

bool offers(const Gpu& gpu, std::string_view extension) {
  uint32_t count = 0;
  gpu.vk.vkEnumerateDeviceExtensionProperties(gpu.physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  gpu.vk.vkEnumerateDeviceExtensionProperties(gpu.physical, nullptr, &count, offered.data());
  return std::ranges::any_of(offered, [&](const auto& each) { return each.extensionName == extension; });
}

/// Half of the free memory, since the guest's own textures are still to come.
VkDeviceSize defaultBudget(const Gpu& gpu) {
  const auto heaps = std::span(gpu.memory.memoryHeaps, gpu.memory.memoryHeapCount);
  const auto largest = std::ranges::max_element(heaps, {}, [](const VkMemoryHeap& heap) {
    return (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0 ? heap.size : 0;
  });
  // A physical device answers this even if the caller has not enabled the extension.
  if (offers(gpu, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT now{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &now};
    gpu.vk.vkGetPhysicalDeviceMemoryProperties2(gpu.physical, &memory);
    const auto heap = largest - heaps.begin();
    const VkDeviceSize free = now.heapBudget[heap] - std::min(now.heapUsage[heap], now.heapBudget[heap]);
    return std::max<VkDeviceSize>(free / 2, 1);  // the C API would take 0 for no limit
  }
  VkPhysicalDeviceProperties properties;
  gpu.vk.vkGetPhysicalDeviceProperties(gpu.physical, &properties);
  // Any other kind of device shares its heap with the whole system.
  return largest->size / (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 2 : 4);
}

}  // namespace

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
  // Viewports may be at least as large as framebuffers.
  return {.maxSide = std::min(
              {gpu.limits.maxImageDimension2D, gpu.limits.maxFramebufferWidth, gpu.limits.maxFramebufferHeight}),
          .memoryBudget = defaultBudget(gpu),
          .maxGroups = {gpu.limits.maxComputeWorkGroupCount[0], gpu.limits.maxComputeWorkGroupCount[1]}};
}

float Context::lineWidth(Resolution target, float nativeWidth) const {
  const auto [narrowest, widest] = core_->gpu.limits.lineWidthRange;
  return core_->wideLines ? std::clamp(target.lineWidth(nativeWidth), narrowest, widest) : 1;
}

Expected<VkViewport> Context::viewport(Resolution target, const VkViewport& native) const {
  const VkPhysicalDeviceLimits& limits = core_->gpu.limits;
  const auto fits = [&](float start, float length, uint32_t longest) {
    const auto [low, high] = std::minmax({start, start + length});
    return std::abs(length) <= static_cast<float>(longest) && low >= limits.viewportBoundsRange[0] &&
           high <= limits.viewportBoundsRange[1];
  };
  const auto [x, width] = target.x().viewport(native.x, native.width);
  const auto [y, height] = target.y().viewport(native.y, native.height);
  RENDERSCALE_TRY(require(
      width > 0 && fits(x, width, limits.maxViewportDimensions[0]) && fits(y, height, limits.maxViewportDimensions[1]),
      "a viewport has no width, or is too large for the device at this scale: give Pass::exactViewport"));
  return VkViewport{x, y, width, height, native.minDepth, native.maxDepth};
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
          .texels = texelsOf(info.format),
          .format = static_cast<uint32_t>(info.format)};
}

}  // namespace renderscale::vulkan
