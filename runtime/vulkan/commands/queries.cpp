// Converts the results of occlusion queries to native counts, on the GPU.
#include "runtime/vulkan/commands/recorder_state.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kGroupQueries = 64;
/// scale_counts.comp reads a count and its availability, of 64 bits each.
constexpr uint32_t kRawBytes = 16;
constexpr uint32_t kMostQueries = Scratch::kMapBytes / kRawBytes;

uint32_t areaOf(Extent size) { return size.width * size.height; }

}  // namespace

Status Recorder::copyOcclusionResults(Resolution target, const QueryResults& results) {
  const Gpu& gpu = state_->core.gpu;
  const Scratch& scratch = state_->core.scratch;
  const uint32_t valueBytes = (results.flags & VK_QUERY_RESULT_64_BIT) != 0 ? 8 : 4;
  const uint32_t bytes = (results.flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0 ? 2 * valueBytes : valueBytes;
  const VkDeviceSize stride = results.count > 1 ? results.stride : bytes;
  RENDERSCALE_TRY(checkBegun(commands()));
  RENDERSCALE_TRY(require(results.pool != VK_NULL_HANDLE && results.to.buffer != VK_NULL_HANDLE,
                          "a query pool or a buffer is null"));
  RENDERSCALE_TRY(require(results.to.offset % valueBytes == 0 && stride % valueBytes == 0 && stride >= bytes,
                          "the results' offset or stride doesn't suit their size"));
  RENDERSCALE_TRY(require(areaOf(target.native) != 0 && areaOf(target.host) != 0, "a target has no size"));
  // This is refused even at scale 1, so that a developer finds the mistake before a player does.
  RENDERSCALE_TRY(require(!gpu.mayBeConditional, kMayBeSkipped));

  const bool isPartial = (results.flags & VK_QUERY_RESULT_PARTIAL_BIT) != 0;
  const bool mayKeepOldValues = !isPartial && (results.flags & VK_QUERY_RESULT_WAIT_BIT) == 0;
  for (uint32_t done = 0; done < results.count; done += kMostQueries) {
    const uint32_t count = std::min(kMostQueries, results.count - done);
    const auto copyValues = [&](bool inwards) {
      const uint32_t atOnce = stride == bytes ? count : 1;  // the bytes between results must stay as they are
      for (uint32_t query = 0; query < count; query += atOnce) {
        const VkDeviceSize inner = Scratch::kTarget + VkDeviceSize{query} * bytes;
        const VkDeviceSize outer = results.to.offset + (done + query) * stride;
        const VkBufferCopy region{inwards ? outer : inner, inwards ? inner : outer, VkDeviceSize{atOnce} * bytes};
        gpu.vk.vkCmdCopyBuffer(commands(), inwards ? results.to.buffer : scratch.buffer(),
                               inwards ? scratch.buffer() : results.to.buffer, 1, &region);
      }
    };
    scratch.waitForLastUse(commands());
    if (mayKeepOldValues) copyValues(/*inwards=*/true);
    gpu.vk.vkCmdCopyQueryPoolResults(commands(), results.pool, results.first + done, count, scratch.buffer(), 0,
                                     kRawBytes,
                                     results.flags | VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
    const std::array<uint32_t, 7> constants{areaOf(target.native), areaOf(target.host), count,    Scratch::kTarget / 4,
                                            valueBytes / 4,        bytes / 4,           isPartial};
    scratch.run(commands(), Scratch::Kernel::ScaleCounts, constants, (count + kGroupQueries - 1) / kGroupQueries);
    copyValues(/*inwards=*/false);
  }
  state_->tables.forget();
  return {};
}

}  // namespace renderscale::vulkan
