#include "layer/replay/binder.hpp"

namespace renderscale::layer {
namespace {

/// Calls set(count, values) with the viewports or scissors of `wanted` in host units. Does nothing if they equal
/// `known`, which holds the native values that the driver was last given.
template <class T, class Set>
void setRectangles(Rectangles<T>& known, std::span<const T> wanted, Resolution target, Set set) {
  if (wanted.empty() ||
      (wanted.size() == known.count && std::memcmp(known.values.data(), wanted.data(), wanted.size_bytes()) == 0)) {
    return;
  }
  known.set(0, known.count = countOf(wanted), wanted.data());
  if (target.isNative()) return set(known.count, wanted.data());
  std::array<T, kMostViewports> host;
  std::ranges::transform(wanted, host.begin(), [&](const T& native) { return vulkan::toHost(target, native); });
  set(known.count, host.data());
}

}  // namespace

void Binder::begin(VkCommandBuffer commands) {
  commands_ = commands;
  state_.reset();
  graphics_ = {};
  forgetCompute();
  target_ = {{0, 0}};
}

bool Binder::replay(const Command& command) {
  if (command.op == Op::PushConstants) {
    const auto& pushed = as<cmd::PushConstants>(command);
    std::memcpy(constants_.data() + pushed.offset, pushed.pValues, pushed.size);
    constantsLayout_ = 0;
  } else if (!state_.follow(command, objects_.pipelines)) {
    return false;
  }
  hasChanges = true;
  switch (command.op) {
    case Op::PushConstants:
    case Op::BindSets:
    case Op::PushDescriptors: break;
    case Op::BindPipeline:
      // Binding a graphics pipeline overwrites dynamic state that Binder doesn't track. So the bind can't wait for the
      // draw, and must keep its place among the commands that set such state.
      if (as<cmd::BindPipeline>(command).pipelineBindPoint == VK_PIPELINE_BIND_POINT_COMPUTE) break;
      graphics_.pipeline = state_.graphics.handle;
      areSizesStale_ = true;
      [[fallthrough]];
    case Op::SetPrimitiveTopology:
    case Op::SetPolygonModeEXT:
    case Op::SetDepthWriteEnable:
    case Op::SetStencilTestEnable: play(vk_, commands_, command); break;
    default: areSizesStale_ = true;
  }
  return true;
}

void Binder::forgetCompute() {
  compute_ = {};
  constantsLayout_ = 0;
}

void Binder::forgetAll() {
  hasChanges = true;
  graphics_ = {};
  forgetCompute();
  forgetSizes();
}

void Binder::setTarget(Resolution target) {
  hasChanges = true;
  if (std::exchange(twinsRevision_, objects_.images.twinsRevision) != objects_.images.twinsRevision)
    state_.graphics.changedSets = state_.compute.changedSets = UINT32_MAX;
  if (std::exchange(target_, target) != target) forgetSizes();
}

void Binder::forgetSizes() {
  areSizesStale_ = true;
  viewports_.count = scissors_.count = 0;
  lineWidth_.reset();
  depthBias_.reset();
}

void Binder::bindForDraw(VkDescriptorSet table, VkPipeline variant) {
  hasChanges = false;
  bind(VK_PIPELINE_BIND_POINT_GRAPHICS, graphics_, table, variant);
  if (std::exchange(areSizesStale_, false)) setSizes();
}

void Binder::bindForDispatch(VkDescriptorSet table, VkPipeline variant) {
  bind(VK_PIPELINE_BIND_POINT_COMPUTE, compute_, table, variant);
}

void Binder::bind(VkPipelineBindPoint which, Bound& bound, VkDescriptorSet table, VkPipeline variant) {
  BindPoint& point = state_.at(which);
  VkPipeline pipeline = variant != VK_NULL_HANDLE ? variant : point.handle;
  if (std::exchange(bound.pipeline, pipeline) != pipeline) vk_.vkCmdBindPipeline(commands_, which, pipeline);
  if (!point.pipeline->layout) return;
  const PipelineLayout& layout = *point.pipeline->layout;
  if (bound.layout != layout.definition) {
    bound = {pipeline, layout.definition};
    point.changedSets = UINT32_MAX;
  }
  if (table != VK_NULL_HANDLE && std::exchange(bound.table, table) != table)
    vk_.vkCmdBindDescriptorSets(commands_, which, *layout.handle, 0, 1, &table, 0, nullptr);

  const uint32_t all = (1U << layout.sets.size()) - 1;
  for (uint32_t rest = std::exchange(point.changedSets, 0) & all; rest != 0; rest &= rest - 1) {
    const auto index = static_cast<uint32_t>(std::countr_zero(rest));
    if (!layout.sets[index]) continue;
    if (layout.sets[index]->isPushed()) {
      push(which, point, index);
    } else if (DescriptorSet* set = point.setFor(index)) {
      VkDescriptorSet handle = objects_.sets.inUse(*set);
      vk_.vkCmdBindDescriptorSets(commands_, which, *layout.handle, layout.firstSet + index, 1, &handle,
                                  set->layout->dynamicOffsets, point.sets[index].dynamicOffsets);
    }
  }

  if (std::exchange(constantsLayout_, layout.definition) == layout.definition) return;
  for (const auto& [stages, offset, size] : layout.constants)
    vk_.vkCmdPushConstants(commands_, *layout.handle, stages, offset, size, constants_.data() + offset);
}

void Binder::push(VkPipelineBindPoint which, const BindPoint& point, uint32_t set) {
  const std::span pushed = point.pushedFor(set);
  scratch_.clear();
  auto* writes = scratch_.array<VkWriteDescriptorSet>(pushed.size());
  uint32_t count = 0;
  for (const PushedDescriptor* descriptor : pushed) {
    if (descriptor == nullptr) continue;
    VkWriteDescriptorSet& write = writes[count++] = typed(VkWriteDescriptorSet{{},
                                                                               nullptr,
                                                                               VK_NULL_HANDLE,
                                                                               descriptor->binding,
                                                                               descriptor->element,
                                                                               1,
                                                                               descriptor->type,
                                                                               &descriptor->image,
                                                                               &descriptor->buffer,
                                                                               &descriptor->texels});
    View* view = namesView(descriptor->type) ? objects_.images.views.get(descriptor->image.imageView) : nullptr;
    if (view == nullptr) continue;
    const VkDescriptorImageInfo& given = descriptor->image;
    Sampler* sampler = namesSampler(descriptor->type) ? objects_.layouts.samplers.get(given.sampler) : nullptr;
    write.pImageInfo = scratch_.add(objects_.sets.inUse(*view, sampler, given.imageLayout));
  }
  const PipelineLayout& layout = *point.pipeline->layout;
  if (count != 0) vk_.vkCmdPushDescriptorSetKHR(commands_, which, *layout.handle, layout.firstSet + set, count, writes);
}

void Binder::setSizes() {
  const FixedState& fixed = state_.fixed();
  const std::pair counts(fixed.countsViewports, fixed.countsScissors);
  if (std::exchange(counts_, counts) != counts) viewports_.count = scissors_.count = 0;
  setRectangles(viewports_, state_.viewports.orFixed(fixed.viewports), target_, [&](uint32_t count, auto* values) {
    if (fixed.countsViewports) return vk_.vkCmdSetViewportWithCount(commands_, count, values);
    vk_.vkCmdSetViewport(commands_, 0, count, values);
  });
  setRectangles(scissors_, state_.scissors.orFixed(fixed.scissors), target_, [&](uint32_t count, auto* values) {
    if (fixed.countsScissors) return vk_.vkCmdSetScissorWithCount(commands_, count, values);
    vk_.vkCmdSetScissor(commands_, 0, count, values);
  });
  if (const float width = fixed.lineWidth.value_or(state_.lineWidth); std::exchange(lineWidth_, width) != width)
    vk_.vkCmdSetLineWidth(commands_, objects_.gpu.context.lineWidth(target_, width));
  if (const auto bias = fixed.depthBias.value_or(state_.depthBias); std::exchange(depthBias_, bias) != bias)
    vk_.vkCmdSetDepthBias(commands_, bias[0], bias[1], target_.depthBiasSlope(bias[2]));
}

}  // namespace renderscale::layer
