// The state that the program's commands have bound and set so far, in native units and with the program's own images.
#pragma once

#include "layer/objects/objects.hpp"

namespace renderscale::layer {

// The layer reports no more than these as the device's limits.
inline constexpr uint32_t kMostSets = 31;
inline constexpr uint32_t kMostViewports = 16;
inline constexpr uint32_t kMostConstantBytes = 4096;

struct BoundSet {
  DescriptorSet* set = nullptr;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  const uint32_t* dynamicOffsets = nullptr;
};

struct BindPoint {
  /// Returns the set bound at this index, or null if it doesn't match the pipeline's layout, as when it is left over
  /// from an earlier pipeline.
  [[nodiscard]] DescriptorSet* setFor(uint32_t index) const {
    const PipelineLayout& layout = *pipeline->layout;
    const BoundSet& bound = sets[index];
    const bool fits = bound.set != nullptr && (bound.layout == *layout.handle ||
                                               bound.set->layout->definition == layout.sets[index]->definition);
    return fits ? bound.set : nullptr;
  }
  /// Returns the pushed descriptors by PushedDescriptor::index, or none if they don't match the pipeline's layout for
  /// this set. A descriptor that was never pushed is null.
  [[nodiscard]] std::span<const PushedDescriptor* const> pushedFor(uint32_t index) const {
    if (pushedDefinition != pipeline->layout->sets[index]->definition) return {};
    return pushed;
  }

  VkPipeline handle = VK_NULL_HANDLE;
  const Pipeline* pipeline = nullptr;
  std::array<BoundSet, kMostSets> sets{};
  uint64_t pushedDefinition = 0;
  std::vector<const PushedDescriptor*> pushed;
  uint32_t changedSets = 0;  ///< a bit for each set that Binder has yet to give to the driver
};

template <class T>
struct Rectangles {
  void set(uint32_t first, uint32_t length, const T* given) {
    std::copy_n(given, length, values.begin() + first);
    count = std::max(count, first + length);
  }
  [[nodiscard]] std::span<const T> orFixed(const std::optional<std::vector<T>>& fixed) const {
    return fixed ? std::span<const T>(*fixed) : std::span(values).first(count);
  }

  std::array<T, kMostViewports> values{};
  uint32_t count = 0;
};

struct State {
  /// Takes note of a command that changes this state, and returns false for any other.
  bool follow(const Command& command, const Pipelines& pipelines);
  void reset();

  BindPoint& at(VkPipelineBindPoint point) { return point == VK_PIPELINE_BIND_POINT_COMPUTE ? compute : graphics; }

  // These two need a bound graphics pipeline.
  [[nodiscard]] const FixedState& fixed() const { return graphics.pipeline->fixed; }
  [[nodiscard]] bool drawsLinesOrPoints() const {
    return primitiveOf(fixed().topology.value_or(topology)) != Primitive::Triangles ||
           fixed().polygonMode.value_or(polygonMode) != VK_POLYGON_MODE_FILL;
  }

  BindPoint graphics;
  BindPoint compute;
  Rectangles<VkViewport> viewports;
  Rectangles<VkRect2D> scissors;
  float lineWidth = 1;
  std::array<float, 3> depthBias{};
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  VkPolygonMode polygonMode = VK_POLYGON_MODE_FILL;
  bool writesDepth = false;
  bool testsStencil = false;
};

inline bool State::follow(const Command& command, const Pipelines& pipelines) {
  switch (command.op) {
    case Op::BindPipeline: {
      const auto& bind = as<cmd::BindPipeline>(command);
      BindPoint& point = at(bind.pipelineBindPoint);
      if (std::exchange(point.handle, bind.pipeline) != bind.pipeline)
        point.pipeline = pipelines.pipelines.get(bind.pipeline);
      return true;
    }
    case Op::BindSets: {
      const auto& bind = as<cmd::BindSets>(command);
      BindPoint& point = at(bind.point);
      const uint32_t* offsets = bind.dynamicOffsets;
      for (uint32_t i = 0; i < bind.handles.size(); ++i) {
        point.sets[bind.first + i] = {bind.sets[i], bind.layout, offsets};
        point.changedSets |= 1U << (bind.first + i);
        if (bind.sets[i] != nullptr) offsets += bind.sets[i]->layout->dynamicOffsets;
      }
      return true;
    }
    case Op::PushDescriptors: {
      const auto& push = as<cmd::PushDescriptors>(command);
      BindPoint& point = at(push.point);
      if (std::exchange(point.pushedDefinition, push.definition) != push.definition) point.pushed.clear();
      for (const PushedDescriptor& descriptor : push.descriptors) {
        if (descriptor.index >= point.pushed.size()) point.pushed.resize(descriptor.index + 1);
        point.pushed[descriptor.index] = &descriptor;
      }
      point.changedSets |= 1U << push.set;
      return true;
    }
    case Op::SetViewport: {
      const auto& set = as<cmd::SetViewport>(command);
      viewports.set(set.firstViewport, set.viewportCount, set.pViewports);
      return true;
    }
    case Op::SetViewportWithCount: {
      const auto& set = as<cmd::SetViewportWithCount>(command);
      viewports.set(0, viewports.count = set.viewportCount, set.pViewports);
      return true;
    }
    case Op::SetScissor: {
      const auto& set = as<cmd::SetScissor>(command);
      scissors.set(set.firstScissor, set.scissorCount, set.pScissors);
      return true;
    }
    case Op::SetScissorWithCount: {
      const auto& set = as<cmd::SetScissorWithCount>(command);
      scissors.set(0, scissors.count = set.scissorCount, set.pScissors);
      return true;
    }
    case Op::SetDepthBias: {
      const auto& set = as<cmd::SetDepthBias>(command);
      depthBias = {set.depthBiasConstantFactor, set.depthBiasClamp, set.depthBiasSlopeFactor};
      return true;
    }
    case Op::SetLineWidth: lineWidth = as<cmd::SetLineWidth>(command).lineWidth; return true;
    case Op::SetPrimitiveTopology: topology = as<cmd::SetPrimitiveTopology>(command).primitiveTopology; return true;
    case Op::SetPolygonModeEXT: polygonMode = as<cmd::SetPolygonModeEXT>(command).polygonMode; return true;
    case Op::SetDepthWriteEnable: writesDepth = as<cmd::SetDepthWriteEnable>(command).depthWriteEnable; return true;
    case Op::SetStencilTestEnable: testsStencil = as<cmd::SetStencilTestEnable>(command).stencilTestEnable; return true;
    default: return false;
  }
}

/// Resets all state, but keeps the `pushed` vectors to reuse their memory.
inline void State::reset() {
  auto lists = std::pair(std::move(graphics.pushed), std::move(compute.pushed));
  *this = {};
  std::tie(graphics.pushed, compute.pushed) = std::move(lists);
}

}  // namespace renderscale::layer
