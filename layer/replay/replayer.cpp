#include "layer/replay/replayer.hpp"

namespace renderscale::layer {
namespace {

/// Whether a draw has at most two triangles, which is how programs draw one image into another.
bool isQuad(const Command& draw) {
  constexpr uint32_t kMostVertices = 6;
  switch (draw.op) {
    case Op::Draw: return as<cmd::Draw>(draw).vertexCount <= kMostVertices;
    case Op::DrawIndexed: return as<cmd::DrawIndexed>(draw).indexCount <= kMostVertices;
    case Op::DrawMultiEXT: {
      const auto& multi = as<cmd::DrawMultiEXT>(draw);
      return multi.drawCount == 1 && multi.pVertexInfo->vertexCount <= kMostVertices;
    }
    case Op::DrawMultiIndexedEXT: {
      const auto& multi = as<cmd::DrawMultiIndexedEXT>(draw);
      return multi.drawCount == 1 && multi.pIndexInfo->indexCount <= kMostVertices;
    }
    default: return false;
  }
}

std::span<const uint32_t> viewMasksOf(const Command& begin, const RenderPasses& known) {
  if (begin.op == Op::BeginRendering) return {&as<cmd::BeginRendering>(begin).pRenderingInfo->viewMask, 1};
  const VkRenderPassBeginInfo* info = begin.op == Op::BeginRenderPass
                                          ? as<cmd::BeginRenderPass>(begin).pRenderPassBegin
                                          : as<cmd::BeginRenderPass2>(begin).pRenderPassBegin;
  return known.passes.get(info->renderPass)->viewMasks;
}

}  // namespace

void Replayer::add(const CommandList& list) {
  for (const Command* command : list.commands) {
    if (command->op == Op::ExecuteCommands) {
      const auto& execute = as<cmd::ExecuteCommands>(*command);
      for (VkCommandBuffer secondary : std::span(execute.pCommandBuffers, execute.commandBufferCount))
        add(CommandList::of(secondary));
      continue;
    }
    if (command->op == Op::BindSets) {
      const auto& bind = as<cmd::BindSets>(*command);
      for (size_t i = 0; i < bind.handles.size(); ++i) bind.sets[i] = objects_.sets.find(bind.handles[i]);
    }
    steps_.push_back(command);
  }
}

bool Replayer::replay(VkCommandBuffer commands) {
  commands_ = commands;
  converter_.recorder.begin(commands);
  binder_.begin(commands);
  isComplete_ = true;
  for (size_t step = 0; step < steps_.size() && !gpu_.isLost;) {
    const Command& command = *steps_[step];
    if (beginsPass(command.op)) {
      const size_t end = planPass(step);
      recordPass(std::exchange(step, end), end);
      noteBackBuffer();
    } else {
      replayOther(command);
      ++step;
    }
  }
  steps_.clear();
  return isComplete_;
}

size_t Replayer::planPass(size_t first) {
  plan_.clear();
  const std::span slots = attachments_.of(*steps_[first]);
  for (const Attachments::Slot& slot : slots) {
    slot.view->image->isDrawn = true;
    plan_.drawsToWindow = plan_.drawsToWindow || slot.view->image->isWindow;
  }
  planned_ = binder_.state();
  bool hasChanged = true;
  bool drewQuad = false;
  bool isSuspended = false;
  bool writesDepth = false;
  bool isScene = false;
  size_t step = first;
  for (bool hasEnded = false; !hasEnded && step < steps_.size(); ++step) {
    const Command& command = *steps_[step];
    if (isDraw(command.op)) {
      const bool drawsQuad = isQuad(command);
      if (std::exchange(drewQuad, drawsQuad) != drawsQuad) hasChanged = true;
      if (!std::exchange(hasChanged, false) || planned_.graphics.pipeline == nullptr) continue;
      const FixedState& fixed = planned_.fixed();
      Plan::Draw draw{.linesOrPoints = planned_.drawsLinesOrPoints(), .isQuad = drawsQuad};
      if (const std::span viewports = planned_.viewports.orFixed(fixed.viewports); !viewports.empty())
        draw.viewport = {viewports[0].x, viewports[0].y, viewports[0].width, viewports[0].height};
      plan_.add(step, draw, planned_.graphics);
      const bool drawsDepth = fixed.writesDepth.value_or(planned_.writesDepth);
      isScene = isScene || (drawsDepth && !draw.isQuad);
      writesDepth = writesDepth || drawsDepth || fixed.testsStencil.value_or(planned_.testsStencil);
    } else if (planned_.follow(command, objects_.pipelines)) {
      hasChanged = true;
    } else if (command.op == Op::BeginRendering) {
      isSuspended = (as<cmd::BeginRendering>(command).pRenderingInfo->flags & VK_RENDERING_SUSPENDING_BIT) != 0;
    } else if (command.op == Op::ClearAttachments) {
      writesDepth = true;
    } else {
      hasEnded = command.op == Op::EndRenderPass || command.op == Op::EndRenderPass2 ||
                 (command.op == Op::EndRendering && !isSuspended);
    }
  }

  for (const auto& [view, writes] : slots) {
    const bool isWritten = writes == Writes::Always || (writes == Writes::IfDrawsWriteDepth && writesDepth);
    plan_.attachments.push_back({view->texture, !isWritten});
  }
  plan_.decide();
  if (!gpu_.settings.scale) notePicture(slots, isScene);
  return step;
}

void Replayer::notePicture(std::span<const Attachments::Slot> slots, bool isScene) {
  const auto isDepth = [](const Attachments::Slot& slot) {
    return slot.view->image->aspects() != VK_IMAGE_ASPECT_COLOR_BIT;
  };
  isScene = isScene && std::ranges::any_of(slots, isDepth);
  for (const Attachments::Slot& slot : slots) {
    if (isDepth(slot)) continue;
    if (isScene) fit_.noteScene(*slot.view->image);
    for (size_t i = 0; !isScene && i < plan_.draws.size(); ++i) {
      if (!plan_.draws[i].isQuad) continue;
      const Pass& pass = plan_.passes[i];
      for (size_t texture = 0; texture < pass.textures.size(); ++texture) {
        const Extent size = plan_.decisions[i].textures[texture].native;
        fit_.noteStretch(objects_.images.of(pass.textures[texture].texture), *slot.view->image,
                         {pass.exactViewport.width / static_cast<float>(size.width),
                          std::abs(pass.exactViewport.height) / static_cast<float>(size.height)});
      }
    }
  }
}

/// Translation layers such as DXVK give the game a back buffer, and draw that into the window with one quad. If the
/// render pass just recorded was such a draw, this tells the policy that the quad's texture is the screen.
void Replayer::noteBackBuffer() {
  const Pass& pass = plan_.passes[0];
  if (plan_.draws.size() != 1 || !plan_.draws[0].isQuad || pass.attachments.size() != 1 || pass.textures.size() != 1)
    return;
  const Image& window = objects_.images.of(pass.attachments[0].texture);
  const Image& source = objects_.images.of(pass.textures[0].texture);
  if (window.isWindow && source.size() == window.size() && !gpu_.policy.state(source.texture)->lent)
    converter_.decide([&]() -> auto& { return gpu_.policy.touch(source.texture, Touch::GpuRead); });
}

void Replayer::followConversions(Resolution target) {
  if (std::exchange(converter_.hasRunKernels, false)) binder_.forgetCompute();
  binder_.setTarget(target);
}

const Tables::Room* Replayer::tableFor(size_t draw, TableEntry target, bool isWrittenByGpu) {
  static constexpr Tables::Room kNone;
  const Pipeline& pipeline = *plan_.draws[draw].pipeline;
  if (pipeline.tableShape == 0) return &kNone;
  const Tables::Room* room = tables_.find(pipeline, plan_.passes[draw], plan_.decisions[draw], target, isWrittenByGpu);
  if (room == nullptr) isComplete_ = false;
  return room;
}

void Replayer::recordPass(size_t first, size_t end) {
  const Resolution target = plan_.decisions[0].target;
  followConversions(target);
  rooms_.clear();
  for (size_t i = 0; i < plan_.draws.size(); ++i) rooms_.push_back(tableFor(i, drawEntry(target, plan_.passes[i])));
  auto run = plan_.runs.begin();
  const Tables::Room* table = nullptr;
  VkPipeline variant = VK_NULL_HANDLE;
  for (size_t step = first; step < end; ++step) {
    const Command& command = *steps_[step];
    if (isDraw(command.op)) {
      if (run != plan_.runs.end() && run->step == step) {
        table = rooms_[run->draw];
        variant = plan_.draws[run++->draw].variant;
      }
      if (table == nullptr) continue;
      if (binder_.hasChanges) binder_.bindForDraw(table->set, variant);
      std::ranges::fill(occlusion_, target);
      play(gpu_.vk, commands_, command);
    } else if (beginsPass(command.op)) {
      attachments_.begin(commands_, command, target);
      if (gpu_.isLost) break;
      enterSubpass(viewMasksOf(command, objects_.passes));
    } else if (command.op == Op::ClearAttachments && !target.isNative()) {
      const auto& clear = as<cmd::ClearAttachments>(command);
      static_cast<void>(converter_.recorder.clearAttachments(target, {clear.pAttachments, clear.attachmentCount},
                                                             {clear.pRects, clear.rectCount}));
    } else {
      if (command.op == Op::NextSubpass || command.op == Op::NextSubpass2) enterSubpass(viewMasks_.subspan(1));
      replayOther(command);
    }
  }
  viewMasks_ = {};
}

void Replayer::enterSubpass(std::span<const uint32_t> viewMasks) {
  viewMasks_ = viewMasks;
  if (viewMasks[0] != 0) binder_.forgetAll();
}

void Replayer::dispatch(const Command& command) {
  const BindPoint& point = binder_.state().compute;
  if (point.pipeline == nullptr) return;
  const bool isIndirect = command.op == Op::DispatchIndirect;
  Groups groups;
  bool hasBase = false;
  if (command.op == Op::Dispatch) {
    const auto& direct = as<cmd::Dispatch>(command);
    groups = {direct.groupCountX, direct.groupCountY, direct.groupCountZ};
  } else if (command.op == Op::DispatchBase) {
    const auto& based = as<cmd::DispatchBase>(command);
    groups = {based.groupCountX, based.groupCountY, based.groupCountZ};
    hasBase = (based.baseGroupX | based.baseGroupY | based.baseGroupZ) != 0;
  }
  plan_.clear();
  plan_.add(0, {}, point);
  plan_.decide({groups.x, groups.y}, hasBase);

  const Pipeline& kernel = *plan_.draws[0].pipeline;
  const Resolution target = plan_.decisions[0].target;
  const Dispatch rule = target.isNative() ? Dispatch::Native : kernel.reports[0]->dispatch;
  const bool scalesOnGpu = isIndirect && rule != Dispatch::Native;
  const Tables::Room* room = tableFor(0, tableEntry(target, groups), scalesOnGpu);
  if (room == nullptr) return;
  vulkan::BufferSlice arguments;
  if (scalesOnGpu) {
    const auto& indirect = as<cmd::DispatchIndirect>(command);
    const auto scaled =
        converter_.recorder.scaleIndirect(rule, target, {indirect.buffer, indirect.offset}, room->slice);
    converter_.hasRunKernels = true;
    if (!scaled) isComplete_ = false;
    if (!scaled) return;
    arguments = *scaled;
  }
  followConversions(target);
  binder_.bindForDispatch(room->set, plan_.draws[0].variant);
  if (rule == Dispatch::Native) return play(gpu_.vk, commands_, command);
  if (scalesOnGpu) return gpu_.vk.vkCmdDispatchIndirect(commands_, arguments.buffer, arguments.offset);
  gpu_.vk.vkCmdDispatch(commands_, static_cast<uint32_t>(target.x().groups(rule, groups.x)),
                        static_cast<uint32_t>(target.y().groups(rule, groups.y)), groups.z);
}

void Replayer::beginQuery(VkQueryPool pool, uint32_t query) {
  std::vector<Resolution>* targets = objects_.queries.targets.get(pool);
  if (targets == nullptr) return;
  const int views = viewMasks_.empty() ? 1 : std::max(std::popcount(viewMasks_[0]), 1);
  occlusion_ = std::span(*targets).subspan(query, static_cast<size_t>(views));
  std::ranges::fill(occlusion_, Resolution());
}

void Replayer::replayOther(const Command& command) {
  if (binder_.replay(command)) return;
  const auto endQuery = [&](VkQueryPool pool) {
    if (objects_.queries.targets.contains(pool)) occlusion_ = {};
  };
  switch (command.op) {
    case Op::Dispatch:
    case Op::DispatchBase:
    case Op::DispatchIndirect: return dispatch(command);
    case Op::NextSubpass: return gpu_.vk.vkCmdNextSubpass(commands_, VK_SUBPASS_CONTENTS_INLINE);
    case Op::NextSubpass2: {
      const auto subpass = typed(VkSubpassBeginInfo{.contents = VK_SUBPASS_CONTENTS_INLINE});
      return gpu_.vk.vkCmdNextSubpass2(commands_, &subpass, as<cmd::NextSubpass2>(command).pSubpassEndInfo);
    }
    case Op::BeginConditionalRenderingEXT: converter_.condition = &command; break;
    case Op::EndConditionalRenderingEXT: converter_.condition = nullptr; break;
    case Op::BeginQuery: beginQuery(as<cmd::BeginQuery>(command).queryPool, as<cmd::BeginQuery>(command).query); break;
    case Op::BeginQueryIndexedEXT:
      beginQuery(as<cmd::BeginQueryIndexedEXT>(command).queryPool, as<cmd::BeginQueryIndexedEXT>(command).query);
      break;
    case Op::EndQuery: endQuery(as<cmd::EndQuery>(command).queryPool); break;
    case Op::EndQueryIndexedEXT: endQuery(as<cmd::EndQueryIndexedEXT>(command).queryPool); break;
    default:
      if (transfers_.replay(command)) return;
  }
  play(gpu_.vk, commands_, command);
}

}  // namespace renderscale::layer
