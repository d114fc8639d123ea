// Takes Vulkan commands in native units, and records their scaled equivalents. It works on the emulator's own images
// and records into the emulator's own command buffer. Nothing here submits.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include <renderscale/export.h>
#include <renderscale/scale_table.hpp>
#include <renderscale/vulkan/context.hpp>

namespace renderscale::vulkan {

/// Converts a viewport to host units. It may be flipped.
constexpr VkViewport toHost(Resolution target, const VkViewport& native) {
  const auto across = target.x().viewport(native.x, native.width);
  const auto down = target.y().viewport(native.y, native.height);
  return {across[0], down[0], across[1], down[1], native.minDepth, native.maxDepth};
}

constexpr VkRect2D toVulkan(Rect rect) { return {{rect.x, rect.y}, {rect.width, rect.height}}; }

/// Converts a scissor or a render area to host units. Below scale 1, a small rectangle can become empty.
constexpr VkRect2D toHost(Resolution target, const VkRect2D& native) {
  return toVulkan(target.toHost({native.offset.x, native.offset.y, native.extent.width, native.extent.height}));
}

/// The size that a fragment shading rate or density attachment needs in order to cover this target. `native` is the
/// attachment's native size.
constexpr Resolution covering(Resolution target, Extent native) {
  return {native,
          {static_cast<uint32_t>(target.x().groups(Dispatch::Scaled, native.width)),
           static_cast<uint32_t>(target.y().groups(Dispatch::Scaled, native.height))}};
}

/// One of your images, as the recorder needs to know it.
struct Image {
  VkImage handle = VK_NULL_HANDLE;
  VkFormat format = VK_FORMAT_UNDEFINED;
  Resolution resolution{};                         ///< the sizes of level 0
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;  ///< the layout that it is in now
  uint32_t levels = 1;
  uint32_t layers = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  uint32_t depth = 0;  ///< the depth of a 3D image; 0 for any other
};

struct BufferSlice {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
};

struct PipelineLayout {
  VkPipelineLayout handle = VK_NULL_HANDLE;
  /// The stages of the push constant range that holds the table, if one does.
  VkShaderStageFlags pushConstantStages = VK_SHADER_STAGE_ALL;
};

/// What a copy does between images whose counts of samples differ.
enum class Samples : uint8_t {
  /// Copies texel for texel. It reads sample 0, and writes the same value to all samples.
  First,
  /// Treats samples as texels, as a console's memory does: 2, 4, 8 or 16 samples are 2x1, 2x2, 4x2 or 4x4 texels, row
  /// by row.
  SideBySide,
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

/// Keep one recorder for each thread that records.
class RENDERSCALE_API Recorder {
public:
  explicit Recorder(Context& context);
  Recorder(Recorder&&) noexcept;
  Recorder& operator=(Recorder&&) noexcept;
  ~Recorder();

  /// Call it after vkBeginCommandBuffer. Call it again if your own binds have disturbed the scale tables.
  void begin(VkCommandBuffer commands);
  [[nodiscard]] VkCommandBuffer commands() const;

  // Transfers. Each replaces the Vulkan command that it is named after. It touches your images and buffers only in the
  // transfer stage, so it needs the same layouts, usage flags and barriers as that command. All except blit() and
  // resolve() move bits unchanged. A transfer between two scales overwrites the compute pipeline, its descriptor sets
  // and the push constants.

  /// Copies, and can also reinterpret: between depth and colour, between texels of different sizes, and between counts
  /// of samples. The extent counts the source's texels, and each row keeps its bytes. Reinterpreting into a
  /// multisampled image takes draws. Those also overwrite the graphics pipeline, its descriptor sets and its dynamic
  /// state, and active queries count them.
  Status copy(const Image& from, const Image& to, Regions<VkImageCopy> regions, Samples samples = Samples::First);
  /// Carries out a Conversion: copies all levels and layers between two sizes of one texture. Converting from native to
  /// a larger size and back restores every bit.
  Status convert(const Image& from, const Image& to);
  Status blit(const Image& from, const Image& to, Regions<VkImageBlit> regions, VkFilter filter);
  Status resolve(const Image& from, const Image& to, Regions<VkImageResolve> regions);
  /// In an upload and a readback, the buffer holds native texels.
  Status upload(VkBuffer from, const Image& to, Regions<VkBufferImageCopy> regions);
  Status readback(const Image& from, VkBuffer to, Regions<VkBufferImageCopy> regions);
  /// Like vkCmdCopyQueryPoolResults, but writes native counts for queries that were drawn at the resolution `target`.
  /// Without VK_QUERY_RESULT_WAIT_BIT or VK_QUERY_RESULT_PARTIAL_BIT, the buffer also needs the usage TRANSFER_SRC.
  Status copyOcclusionResults(Resolution target, const QueryResults& results);

  /// Like vkCmdClearAttachments, with native rectangles. Call it inside a render pass.
  Status clearAttachments(Resolution target, Regions<VkClearAttachment> attachments, Regions<VkClearRect> rects);

  // Scale tables. These commands bind the set from Context::tableSet(), or write the table into the push constants.
  // They record nothing if the right tables are already bound. Call them for pipelines without a table too, because
  // binding with such a pipeline's layout can disturb the set.

  Status bindTables(PipelineLayout layout, const Pass& pass, const Decision& decision);
  /// A number that changes whenever the bound tables do. Keep it beside a Decision. When you come back to the same pass
  /// and layout, you can skip prepare() and bindTables() if the decision still holds and this number is the same.
  [[nodiscard]] uint64_t tablesRevision() const { return *tablesRevision_; }
  /// Binds the table, and launches as many groups as the kernel's report asks for. The counts in `native` must not
  /// exceed Pass::groups.
  Status dispatch(PipelineLayout layout, const Pass& pass, const Decision& decision, Groups native);
  /// Runs scaleIndirect(), calls `bindKernel` for you to bind the pipeline, its sets and its push constants, and then
  /// dispatches. The table can't be in push constants, because the GPU has to write the counts into it.
  Status dispatchIndirect(PipelineLayout layout, const Pass& pass, const Decision& decision, BufferSlice native,
                          const std::function<void()>& bindKernel);

  // For emulators that write their descriptors themselves. The results last until the current frame has finished.

  /// Copies the table into memory that can be bound as a uniform or a storage buffer.
  Expected<VkDescriptorBufferInfo> writeTable(std::span<const TableEntry> table);
  /// Scales the counts of an indirect dispatch on the GPU, and returns a buffer with the result. It also writes the
  /// native counts into entry 0 of `table`. The buffer `native` needs the usage TRANSFER_SRC, and `table` needs
  /// TRANSFER_DST. It records its own barriers, and overwrites the same state as a transfer.
  Expected<BufferSlice> scaleIndirect(Dispatch rule, Resolution target, BufferSlice native, BufferSlice table);

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
  const uint64_t* tablesRevision_;
};

}  // namespace renderscale::vulkan
