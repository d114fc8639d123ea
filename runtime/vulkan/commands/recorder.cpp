// The commands of a Recorder that go with draws and dispatches.
#include "runtime/vulkan/commands/recorder_state.hpp"

namespace renderscale::vulkan {
namespace {

// Where scale_groups.comp keeps the native counts in the scratch buffer.
constexpr VkDeviceSize kNativeGroupsOffset = 16;

Status checkPipeline(VkCommandBuffer commands, PipelineLayout layout) {
  RENDERSCALE_TRY(checkBegun(commands));
  return require(layout.handle != VK_NULL_HANDLE, "a pipeline layout is null");
}

/// Counts that exceed Pass::groups are refused at every scale. Otherwise the mistake would show only when a player
/// chose a high one.
Status checkKernel(VkCommandBuffer commands, PipelineLayout layout, const Pass& pass, Groups native) {
  RENDERSCALE_TRY(checkPipeline(commands, layout));
  RENDERSCALE_TRY(
      require(pass.shaders.size() == 1 && !pass.hasAttachments(), "a dispatch has one shader and no attachment"));
  const bool isCovered = native.x <= pass.groups.width && native.y <= pass.groups.height;
  return require(isCovered || pass.shaders[0]->dispatch == Dispatch::Native,
                 "Pass::groups must give a dispatch's counts, or the most that they may be");
}

}  // namespace

Recorder::Recorder(Context& context)
    : state_(std::make_unique<State>(context.core())), tablesRevision_(&state_->tables.revision()) {}
Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::begin(VkCommandBuffer commands) {
  state_->commands = commands;
  state_->tables.forget();
  state_->tableMemory.freeIdle();
}

VkCommandBuffer Recorder::commands() const { return state_->commands; }

Status Recorder::clearAttachments(Resolution target, Regions<VkClearAttachment> attachments,
                                  Regions<VkClearRect> rects) {
  RENDERSCALE_TRY(checkBegun(commands()));
  for (VkClearRect rect : rects) {
    rect.rect = toHost(target, rect.rect);
    if (rect.rect.extent.width == 0 || rect.rect.extent.height == 0 || attachments.empty()) continue;
    state_->vk.vkCmdClearAttachments(commands(), countOf(attachments), attachments.data(), 1, &rect);
  }
  return {};
}

Status Recorder::bindTables(PipelineLayout layout, const Pass& pass, const Decision& decision) {
  if (state_->tables.isBoundForDraw(layout, pass, decision)) return {};
  RENDERSCALE_TRY(checkPipeline(commands(), layout));
  return state_->tables.bindForDraw(commands(), layout, pass, decision);
}

Status Recorder::dispatch(PipelineLayout layout, const Pass& pass, const Decision& decision, Groups native) {
  RENDERSCALE_TRY(checkKernel(commands(), layout, pass, native));
  const int64_t x = decision.target.x().groups(pass.shaders[0]->dispatch, native.x);
  const int64_t y = decision.target.y().groups(pass.shaders[0]->dispatch, native.y);
  const auto& most = state_->core.gpu.limits.maxComputeWorkGroupCount;
  RENDERSCALE_TRY(require(x <= most[0] && y <= most[1] && native.z <= most[2],
                          "a dispatch has too many groups for the device at this scale"));
  RENDERSCALE_TRY(state_->tables.write(pass, decision, tableEntry(decision.target, native)));
  state_->tables.bind(commands(), VK_PIPELINE_BIND_POINT_COMPUTE, layout);
  state_->vk.vkCmdDispatch(commands(), static_cast<uint32_t>(x), static_cast<uint32_t>(y), native.z);
  return {};
}

Status Recorder::dispatchIndirect(PipelineLayout layout, const Pass& pass, const Decision& decision, BufferSlice native,
                                  const std::function<void()>& bindKernel) {
  RENDERSCALE_TRY(checkKernel(commands(), layout, pass, {1, 1}));
  const Report& kernel = *pass.shaders[0];
  RENDERSCALE_TRY(require(kernel.dispatch == Dispatch::Native || (kernel.table && isInBuffer(*kernel.table)),
                          "an indirect dispatch needs its table in a buffer"));
  RENDERSCALE_TRY(require(bindKernel != nullptr, "an indirect dispatch needs a function that binds its kernel"));
  TableBinder& tables = state_->tables;
  RENDERSCALE_TRY(tables.write(pass, decision, tableEntry(decision.target, {}), TableUse::WrittenByGpu));
  const auto arguments = scaleIndirect(kernel.dispatch, decision.target, native, tables.firstSlice());
  if (!arguments) return arguments.error();
  bindKernel();
  tables.bind(commands(), VK_PIPELINE_BIND_POINT_COMPUTE, layout);
  state_->vk.vkCmdDispatchIndirect(commands(), arguments->buffer, arguments->offset);
  return {};
}

Expected<VkDescriptorBufferInfo> Recorder::writeTable(std::span<const TableEntry> table) {
  RENDERSCALE_TRY(require(!table.empty() && table.size_bytes() <= kMaxTableBytes, "a table is empty or too long"));
  return state_->tableMemory.copy(table);
}

Expected<BufferSlice> Recorder::scaleIndirect(Dispatch rule, Resolution target, BufferSlice native, BufferSlice table) {
  RENDERSCALE_TRY(checkBegun(commands()));
  RENDERSCALE_TRY(require(native.buffer != VK_NULL_HANDLE, "the buffer of indirect arguments is null"));
  if (rule == Dispatch::Native || target.isNative()) return native;
  RENDERSCALE_TRY(require(table.buffer != VK_NULL_HANDLE, "the table's buffer is null"));
  const auto room = writeTable(std::array<TableEntry, 1>{});
  if (!room) return room.error();

  const Gpu& gpu = state_->core.gpu;
  const Scratch& scratch = state_->core.scratch;
  const auto copy = [&](BufferSlice from, BufferSlice to, VkDeviceSize bytes) {
    const VkBufferCopy region{from.offset, to.offset, bytes};
    gpu.vk.vkCmdCopyBuffer(commands(), from.buffer, to.buffer, 1, &region);
  };
  // Both rules multiply by a ratio and round up. The ratio is the number of host groups for `per` native ones.
  const Extent per = rule == Dispatch::Scaled ? target.native : Extent();
  const std::array constants{static_cast<uint32_t>(target.x().groups(rule, per.width)),
                             static_cast<uint32_t>(target.y().groups(rule, per.height)),
                             per.width,
                             per.height,
                             gpu.limits.maxComputeWorkGroupCount[0],
                             gpu.limits.maxComputeWorkGroupCount[1]};
  const BufferSlice arguments{room->buffer, room->offset};

  gpu.barrier(commands(), kAllStages, kTransferStage);
  copy(native, {scratch.buffer(), 0}, sizeof(VkDispatchIndirectCommand));
  scratch.run(commands(), Scratch::Kernel::ScaleGroups, constants, 1);
  copy({scratch.buffer(), 0}, arguments, sizeof(VkDispatchIndirectCommand));
  copy({scratch.buffer(), kNativeGroupsOffset}, {table.buffer, table.offset + offsetof(TableEntry, nativeWidth)},
       2 * sizeof(float));
  // The caller's next write to its argument buffer will wait only for the indirect stage. This barrier chains our read
  // of that buffer to it.
  gpu.barrier(commands(), kTransferStage, kAllStages);
  state_->tables.forget();
  return arguments;
}

}  // namespace renderscale::vulkan
