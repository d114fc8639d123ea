#include "layer/replay/transfers.hpp"

namespace renderscale::layer {
namespace {

// plainRegion() turns a region such as VkImageCopy2 into the Vulkan 1.0 structure that the recorder takes.
template <class Region>
const Region& plainRegion(const Region& region) {
  return region;
}
VkImageCopy plainRegion(const VkImageCopy2& it) {
  return {it.srcSubresource, it.srcOffset, it.dstSubresource, it.dstOffset, it.extent};
}
VkImageResolve plainRegion(const VkImageResolve2& it) {
  return {it.srcSubresource, it.srcOffset, it.dstSubresource, it.dstOffset, it.extent};
}
VkImageBlit plainRegion(const VkImageBlit2& it) {
  return {
      it.srcSubresource, {it.srcOffsets[0], it.srcOffsets[1]}, it.dstSubresource, {it.dstOffsets[0], it.dstOffsets[1]}};
}
VkBufferImageCopy plainRegion(const VkBufferImageCopy2& it) {
  return {it.bufferOffset,     it.bufferRowLength, it.bufferImageHeight,
          it.imageSubresource, it.imageOffset,     it.imageExtent};
}

template <class Info>
auto plainRegions(const Info& info, Arena& arena) {
  using Region = std::remove_cvref_t<decltype(plainRegion(*info.pRegions))>;
  auto* regions = arena.array<Region>(info.regionCount);
  for (uint32_t i = 0; i < info.regionCount; ++i) regions[i] = plainRegion(info.pRegions[i]);
  return vulkan::Regions<Region>(regions, info.regionCount);
}

template <class Region>
Scale stretchOf(const Region& region) {
  if constexpr (requires { region.srcOffsets; }) {
    const auto along = [&](int32_t VkOffset3D::*axis) {
      return std::abs(static_cast<float>(region.dstOffsets[1].*axis - region.dstOffsets[0].*axis) /
                      static_cast<float>(region.srcOffsets[1].*axis - region.srcOffsets[0].*axis));
    };
    return {along(&VkOffset3D::x), along(&VkOffset3D::y)};
  }
  return {};
}

}  // namespace

template <class Info, class Record>
void Transfers::betweenImages(const Command& command, const Info& info, Record record) {
  Image& from = imageOf(info.srcImage);
  Image& to = imageOf(info.dstImage);
  converter_.decide([&]() -> auto& { return gpu_.policy.copy(from.texture, to.texture); });
  to.isDrawn = to.isDrawn || from.isDrawn;
  fit_.noteStretch(from, to, stretchOf(*info.pRegions));
  if (from.twin || to.twin) {
    vulkan::Status status;
    converter_.transfer([&] {
      status = record(from.inUse(info.srcImageLayout), to.inUse(info.dstImageLayout), plainRegions(info, scratch_));
    });
    if (status) return;
    converter_.makeNative(from);
    converter_.makeNative(to);
  }
  play(gpu_.vk, commands(), command);
}

template <class Info>
void Transfers::withBuffer(const Command& command, const Info& info) {
  constexpr bool kIsUpload = requires { info.dstImage; };
  const Image* image = nullptr;
  if constexpr (kIsUpload) {
    image = &imageOf(info.dstImage);
  } else {
    image = &imageOf(info.srcImage);
  }
  const auto regions = plainRegions(info, scratch_);
  const std::span rects(scratch_.array<Rect>(regions.size()), regions.size());
  std::ranges::transform(regions, rects.begin(), [](const VkBufferImageCopy& region) {
    return Rect{region.imageOffset.x, region.imageOffset.y, region.imageExtent.width, region.imageExtent.height};
  });
  // A readback from a window is taken for a screenshot, so the window may stay scaled.
  const Touch readback = image->isWindow ? Touch::PictureReadback : Touch::Readback;
  converter_.decide([&]() -> auto& {
    return gpu_.policy.touch(image->texture, kIsUpload ? Touch::Upload : readback, rects);
  });
  if (image->twin) {
    vulkan::Status status;
    converter_.transfer([&] {
      if constexpr (kIsUpload) {
        status = converter_.recorder.upload(info.srcBuffer, image->inUse(info.dstImageLayout), regions);
      } else {
        status = converter_.recorder.readback(image->inUse(info.srcImageLayout), info.dstBuffer, regions);
      }
    });
    if (status) return;
    converter_.makeNative(*image);
  }
  play(gpu_.vk, commands(), command);
}

template <class Clear>
void Transfers::clear(Clear command) {
  const Image& image = imageOf(command.image);
  converter_.decide([&]() -> auto& { return gpu_.policy.touch(image.texture, Touch::GpuWrite); });
  command.image = image.inUse(command.imageLayout).handle;
  play(gpu_.vk, commands(), command);
}

/// Rewrites barriers for the one real queue. A program hands a resource from one queue family to another with the same
/// barrier on both queues, a release and an acquire, but the layout must change only once. So the release is dropped,
/// and the acquire becomes an ordinary barrier that waits for all earlier commands.
template <class Barrier>
bool Transfers::foldFamilies(const Barrier*& barriers, uint32_t& count) {
  const auto isOurs = [](uint32_t family) { return family < VK_QUEUE_FAMILY_FOREIGN_EXT; };
  Barrier* kept = scratch_.array<Barrier>(count);
  bool acquires = false;
  for (Barrier each : std::span(std::exchange(barriers, kept), std::exchange(count, 0))) {
    uint32_t& from = each.srcQueueFamilyIndex;
    uint32_t& to = each.dstQueueFamilyIndex;
    if (from != to && isOurs(from) && isOurs(to)) {
      if (from == gpu_.submittingFamily) continue;
      acquires = true;
      each.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
      if constexpr (requires { each.srcStageMask; }) each.srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    }
    if (isOurs(from)) from = kQueueFamily;
    if (isOurs(to)) to = kQueueFamily;
    kept[count++] = each;
  }
  return acquires;
}

template <class Barriers>
Barriers Transfers::follow(Barriers all) {
  const bool acquiresBuffers = foldFamilies(all.pBufferMemoryBarriers, all.bufferMemoryBarrierCount);
  [[maybe_unused]] const bool acquires =
      foldFamilies(all.pImageMemoryBarriers, all.imageMemoryBarrierCount) || acquiresBuffers;
  if constexpr (requires { all.srcStageMask; }) {
    if (acquires) all.srcStageMask |= VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  }
  auto* copies = scratch_.copy(all.pImageMemoryBarriers, all.imageMemoryBarrierCount);
  for (auto& each : std::span(copies, all.imageMemoryBarrierCount)) {
    Image* image = objects_.images.images.get(each.image);
    if (image == nullptr) continue;
    if (each.oldLayout != each.newLayout) image->setLayouts(each.subresourceRange, {each.newLayout, each.newLayout});
    if (image->twin) each.image = *image->twin->handle;
  }
  all.pImageMemoryBarriers = copies;
  return all;
}

void Transfers::barrier(const VkDependencyInfo& info) {
  const VkDependencyInfo followed = follow(info);
  gpu_.vk.vkCmdPipelineBarrier2(commands(), &followed);
}

/// Returns the dependencies without their image barriers. Vulkan requires the same dependencies when an event is set
/// and when it is waited for, but an image may change its twin in between. So the image barriers are recorded
/// separately, after the wait.
const VkDependencyInfo* Transfers::withoutImages(const VkDependencyInfo* infos, uint32_t count) {
  VkDependencyInfo* copies = scratch_.copy(infos, count);
  for (VkDependencyInfo& info : std::span(copies, count)) {
    info.imageMemoryBarrierCount = 0;
    info = follow(info);
  }
  return copies;
}

void Transfers::copyResults(const cmd::CopyQueryPoolResults& command) {
  const std::vector<Resolution>* targets = objects_.queries.targets.get(command.queryPool);
  if (targets == nullptr) return play(gpu_.vk, commands(), command);
  cmd::CopyQueryPoolResults run = command;
  for (uint32_t done = 0; done < command.queryCount; done += run.queryCount) {
    run.firstQuery = command.firstQuery + done;
    run.dstOffset = command.dstOffset + done * command.stride;
    const Resolution target = (*targets)[run.firstQuery];
    run.queryCount = 1;
    while (done + run.queryCount < command.queryCount && (*targets)[run.firstQuery + run.queryCount] == target)
      ++run.queryCount;
    bool isCopied = false;
    if (!target.isNative()) {
      converter_.transfer([&] {
        isCopied = !!converter_.recorder.copyOcclusionResults(
            target,
            {run.queryPool, run.firstQuery, run.queryCount, {run.dstBuffer, run.dstOffset}, run.stride, run.flags});
      });
    }
    if (!isCopied) play(gpu_.vk, commands(), run);
  }
}

bool Transfers::replay(const Command& command) {
  vulkan::Recorder& recorder = converter_.recorder;
  const auto copy = [&](const auto& info) {
    betweenImages(command, info, [&](const auto&... arguments) { return recorder.copy(arguments...); });
  };
  const auto resolve = [&](const auto& info) {
    betweenImages(command, info, [&](const auto&... arguments) { return recorder.resolve(arguments...); });
  };
  const auto blit = [&](const auto& info) {
    betweenImages(command, info, [&](const auto&... arguments) { return recorder.blit(arguments..., info.filter); });
  };
  scratch_.clear();
  switch (command.op) {
    case Op::CopyImage: copy(as<cmd::CopyImage>(command)); break;
    case Op::CopyImage2: copy(*as<cmd::CopyImage2>(command).pCopyImageInfo); break;
    case Op::ResolveImage: resolve(as<cmd::ResolveImage>(command)); break;
    case Op::ResolveImage2: resolve(*as<cmd::ResolveImage2>(command).pResolveImageInfo); break;
    case Op::BlitImage: blit(as<cmd::BlitImage>(command)); break;
    case Op::BlitImage2: blit(*as<cmd::BlitImage2>(command).pBlitImageInfo); break;
    case Op::CopyBufferToImage: withBuffer(command, as<cmd::CopyBufferToImage>(command)); break;
    case Op::CopyImageToBuffer: withBuffer(command, as<cmd::CopyImageToBuffer>(command)); break;
    case Op::CopyBufferToImage2:
      withBuffer(command, *as<cmd::CopyBufferToImage2>(command).pCopyBufferToImageInfo);
      break;
    case Op::CopyImageToBuffer2:
      withBuffer(command, *as<cmd::CopyImageToBuffer2>(command).pCopyImageToBufferInfo);
      break;
    case Op::ClearColorImage: clear(as<cmd::ClearColorImage>(command)); break;
    case Op::ClearDepthStencilImage: clear(as<cmd::ClearDepthStencilImage>(command)); break;
    case Op::CopyQueryPoolResults: copyResults(as<cmd::CopyQueryPoolResults>(command)); break;
    case Op::PipelineBarrier: play(gpu_.vk, commands(), follow(as<cmd::PipelineBarrier>(command))); break;
    case Op::WaitEvents: play(gpu_.vk, commands(), follow(as<cmd::WaitEvents>(command))); break;
    case Op::PipelineBarrier2: barrier(*as<cmd::PipelineBarrier2>(command).pDependencyInfo); break;
    case Op::SetEvent2: {
      const auto& set = as<cmd::SetEvent2>(command);
      gpu_.vk.vkCmdSetEvent2(commands(), set.event, withoutImages(set.pDependencyInfo, 1));
      break;
    }
    case Op::WaitEvents2: {
      const auto& wait = as<cmd::WaitEvents2>(command);
      gpu_.vk.vkCmdWaitEvents2(commands(), wait.eventCount, wait.pEvents,
                               withoutImages(wait.pDependencyInfos, wait.eventCount));
      for (const VkDependencyInfo& info : std::span(wait.pDependencyInfos, wait.eventCount)) {
        if (info.imageMemoryBarrierCount != 0) barrier(info);
      }
      break;
    }
    default: return false;
  }
  return true;
}

}  // namespace renderscale::layer
