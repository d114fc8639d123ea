// Vulkan commands in native units, on the host's own images and into its own command buffer. Nothing here submits.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include <renderscale/export.h>
#include <renderscale/scale_table.hpp>
#include <renderscale/vulkan/context.hpp>

namespace renderscale::vulkan {

/// Flipped viewports too.
constexpr VkViewport toHost(Resolution target, const VkViewport& native) {
  const auto across = target.x().viewport(native.x, native.width);
  const auto down = target.y().viewport(native.y, native.height);
  return {across[0], down[0], across[1], down[1], native.minDepth, native.maxDepth};
}

constexpr VkRect2D toVulkan(Rect rect) { return {{rect.x, rect.y}, {rect.width, rect.height}}; }

/// For scissors and render areas. Below scale 1, a small one can become empty.
constexpr VkRect2D toHost(Resolution target, const VkRect2D& native) {
  return toVulkan(target.toHost({native.offset.x, native.offset.y, native.extent.width, native.extent.height}));
}

/// For the image of a fragment shading rate or density attachment: its two sizes, if it is to cover this target.
constexpr Resolution covering(Resolution target, Extent native) {
  return {native,
          {static_cast<uint32_t>(target.x().groups(Dispatch::Scaled, native.width)),
           static_cast<uint32_t>(target.y().groups(Dispatch::Scaled, native.height))}};
}

struct Image {
  VkImage handle = VK_NULL_HANDLE;
  VkFormat format = VK_FORMAT_UNDEFINED;
  Resolution resolution{};                         ///< of level 0
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;  ///< the one that it is in
  uint32_t levels = 1;
  uint32_t layers = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  uint32_t depth = 0;  ///< of a 3D image; 0 for any other
};

struct BufferSlice {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
};

struct PipelineLayout {
  VkPipelineLayout handle = VK_NULL_HANDLE;
  VkShaderStageFlags pushConstantStages = VK_SHADER_STAGE_ALL;  ///< of the range that holds the table, if one does
};

/// What a copy does between images whose counts of samples differ.
enum class Samples : uint8_t {
  First,       ///< texel for texel: it reads sample 0, and writes all samples alike
  SideBySide,  ///< as in a console's memory: 2, 4, 8 or 16 samples are 2x1, 2x2, 4x2 or 4x4 texels, row by row
};

/// The arguments of vkCmdCopyQueryPoolResults.
struct QueryResults {
  VkQueryPool pool = VK_NULL_HANDLE;
  uint32_t first = 0;
  uint32_t count = 1;
  BufferSlice to{};
  VkDeviceSize stride = 0;
  VkQueryResultFlags flags = 0;
};

/// A parameter that takes one region or a range of them.
template <class T>
struct Regions : std::span<const T> {
  using std::span<const T>::span;
  Regions(const T& one) : std::span<const T>(&one, 1) {}
};

/// Keep one for each thread that records.
class RENDERSCALE_API Recorder {
public:
  explicit Recorder(Context& context);
  Recorder(Recorder&&) noexcept;
  Recorder& operator=(Recorder&&) noexcept;
  ~Recorder();

  /// Call it after vkBeginCommandBuffer, and again if the host's own binds have disturbed the tables.
  void begin(VkCommandBuffer commands);
  [[nodiscard]] VkCommandBuffer commands() const;

  // Transfers. Each stands in for the Vulkan command that it is named after, with the same layouts, usage flags and
  // barriers, since the host's images and buffers are touched only in the transfer stage. All but blit() and resolve()
  // keep every bit. Between scales they overwrite the compute pipeline, its descriptor sets, and the push constants.

  /// Also reinterprets: between depth and colour, texels of different sizes, and counts of samples. The extent counts
  /// the source's texels, and each row keeps its bytes. Reinterpreting into a multisampled image draws, so it
  /// overwrites the graphics pipeline, its descriptor sets and its dynamic state too, and active queries count those
  /// draws.
  Status copy(const Image& from, const Image& to, Regions<VkImageCopy> regions, Samples samples = Samples::First);
  /// Copies all levels and layers between two sizes of one texture. Above scale 1, up and back down is exact.
  Status convert(const Image& from, const Image& to);
  Status blit(const Image& from, const Image& to, Regions<VkImageBlit> regions, VkFilter filter);
  Status resolve(const Image& from, const Image& to, Regions<VkImageResolve> regions);
  /// The buffer holds native texels.
  Status upload(VkBuffer from, const Image& to, Regions<VkBufferImageCopy> regions);
  Status readback(const Image& from, VkBuffer to, Regions<VkBufferImageCopy> regions);
  /// In native samples, for queries that were drawn at this resolution. Without VK_QUERY_RESULT_WAIT_BIT or
  /// VK_QUERY_RESULT_PARTIAL_BIT, the buffer also needs TRANSFER_SRC.
  Status copyOcclusionResults(Resolution target, const QueryResults& results);

  /// Inside a render pass.
  Status clearAttachments(Resolution target, Regions<VkClearAttachment> attachments, Regions<VkClearRect> rects);

  // Scale tables. The commands here bind the set of Context::tableSet(), or write the table's push constants, and
  // record nothing while both are as needed. Call them for pipelines with no table too, whose layouts may disturb the
  // set.

  Status bindTables(PipelineLayout layout, const Pass& pass, const Decision& decision);
  /// While this stays the same, so do the bound tables. A host that keeps it beside a Decision which still holds can
  /// skip both prepare() and bindTables() when it comes back to that pass and layout.
  [[nodiscard]] uint64_t tablesRevision() const { return *tablesRevision_; }
  /// Binds the table and launches the groups that the kernel's report asks for. Pass::groups must cover `native`.
  Status dispatch(PipelineLayout layout, const Pass& pass, const Decision& decision, Groups native);
  /// Runs scaleIndirect(), calls `bindKernel` for the host to bind its pipeline, sets and push constants, and
  /// dispatches. The table can't be in push constants, which the GPU has no way to write.
  Status dispatchIndirect(PipelineLayout layout, const Pass& pass, const Decision& decision, BufferSlice native,
                          const std::function<void()>& bindKernel);

  // For hosts that write descriptors themselves. What these return lasts until the current frame has finished.

  /// A copy of the table, fit for a uniform or a storage buffer.
  Expected<VkDescriptorBufferInfo> writeTable(std::span<const TableEntry> table);
  /// Returns the host's arguments for native ones, whose buffer needs TRANSFER_SRC, and completes entry 0 of a table,
  /// whose buffer needs TRANSFER_DST. It records its own barriers, and overwrites the same state as a transfer.
  Expected<BufferSlice> scaleIndirect(Dispatch rule, Resolution target, BufferSlice native, BufferSlice table);

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
  const uint64_t* tablesRevision_;
};

}  // namespace renderscale::vulkan
