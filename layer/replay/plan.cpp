#include "layer/replay/plan.hpp"

namespace renderscale::layer {

void Plan::clear() {
  attachments.clear();
  drawsToWindow = false;
  draws.clear();
  runs.clear();
  id_ = Hash().add(++objects_.gpu.lastId).value;
  textures_.clear();
  arrays_.clear();
}

/// Calls visit(element, view, sampler) for each descriptor of a binding. A long array of images in a bound set isn't
/// visited, but added to arrays_ as a whole.
template <class Visit>
void Plan::forEachDescriptor(const BindPoint& point, const Use& use, Visit visit) {
  const SetBinding* binding = use.binding;
  const auto samplerOf = [&](uint32_t element, const Sampler* given) {
    return binding->immutable.empty() ? given : binding->immutable[element].get();
  };
  const SetLayout& layout = *point.pipeline->layout->sets[use.set];
  if (layout.isPushed()) {
    const std::span pushed = point.pushedFor(use.set);
    for (uint32_t element = 0; element < binding->count && binding->first + element < pushed.size(); ++element) {
      const PushedDescriptor* descriptor = pushed[binding->first + element];
      if (descriptor == nullptr) continue;
      const VkDescriptorImageInfo& image = descriptor->image;
      visit(element, namesView(binding->type) ? objects_.images.views.get(image.imageView) : nullptr,
            samplerOf(element, namesSampler(binding->type) ? objects_.layouts.samplers.get(image.sampler) : nullptr));
    }
    return;
  }
  const DescriptorSet* set = point.setFor(use.set);
  if (set == nullptr) return;
  if (set->layout.get() != &layout) binding = set->layout->find(binding->number);
  if (binding == nullptr || !isImageInfo(binding->type)) return;
  if (namesView(binding->type) && isLongArray(*binding)) {
    arrays_.push_back({set->arrayOf(*binding), use.set, binding->number});
    return;
  }
  for (uint32_t element = 0; element < set->countOf(*binding); ++element) {
    const ImageDescriptor& descriptor = set->mirror[binding->first + element];
    visit(element, descriptor.view.get(), samplerOf(element, descriptor.sampler.get()));
  }
}

Plan::SeparateSamplers Plan::separateSamplers(const BindPoint& point) {
  const Pipeline& pipeline = *point.pipeline;
  SeparateSamplers all{!pipeline.samplers.empty(), false, !pipeline.samplers.empty()};
  for (const Use& use : pipeline.samplers) {
    if (isLongArray(*use.binding)) {
      // A long array is a bindless heap with all of the program's samplers. If one unnormalized sampler in it counted
      // in every pass, nothing would be scaled. So that sampler counts only in passes that draw to a window.
      const DescriptorSet* heap = point.setFor(use.set);
      all = {.anyUnnormalized = all.anyUnnormalized || (drawsToWindow && heap && heap->hasUnnormalizedSampler)};
      continue;
    }
    forEachDescriptor(point, use, [&](uint32_t, const View*, const Sampler* sampler) {
      if (sampler == nullptr) return;
      all = {all.allLinear && sampler->isLinear, all.anyUnnormalized || sampler->isUnnormalized,
             all.allUnnormalized && sampler->isUnnormalized};
    });
  }
  all.anyUnnormalized = all.anyUnnormalized && pipeline.mayCountTexels;
  return all;
}

void Plan::listTextures(Draw& draw, const BindPoint& point) {
  const SeparateSamplers separate = separateSamplers(point);
  for (const Use& use : point.pipeline->images) {
    const Binding binding{use.set, use.binding->number};
    forEachDescriptor(point, use, [&](uint32_t element, const View* view, const Sampler* sampler) {
      if (view == nullptr || view->image == nullptr) return;
      if (use.isWritten) view->image->isDrawn = true;
      // Most textures are only ever uploaded, and so never scaled. Leaving them out lets draws that differ only in such
      // textures share one Draw.
      if (use.isOrdinary && !view->image->mayBeScaled() && !objects_.gpu.hasHadRules) return;
      const bool mayBeUnnormalized = sampler != nullptr ? sampler->isUnnormalized : separate.anyUnnormalized;
      textures_.push_back({view->texture, binding.set, binding.binding, element,
                           sampler != nullptr ? sampler->isLinear : separate.allLinear, mayBeUnnormalized});
      if (!mayBeUnnormalized || (sampler == nullptr && !separate.allUnnormalized) || use.binding->count != 1) return;
      for (const Variant& variant : point.pipeline->variants) {
        if (variant.unnormalized != binding) continue;
        draw.pipeline = variant.pipeline.get();
        draw.variant = *variant.handle;
      }
    });
  }
}

void Plan::add(size_t step, const Draw& draw, const BindPoint& point) {
  Hash key{id_};
  key.add(point.pipeline, draw.viewport, draw.linesOrPoints, draw.isQuad);
  for (uint32_t rest = point.pipeline->setsWithImages; rest != 0; rest &= rest - 1) {
    const auto index = static_cast<uint32_t>(std::countr_zero(rest));
    // A set's content can't change during a replay, so its address identifies it. Pushed descriptors can change, so a
    // draw that has them gets a key of its own.
    key.add(point.pipeline->layout->sets[index]->isPushed() ? step : reinterpret_cast<size_t>(point.sets[index].set));
  }
  auto& [latest, earlier] = recent_[key.value % recent_.size()];
  if (latest.first != key.value) std::swap(latest, earlier);
  if (latest.first != key.value) latest = {key.value, list(draw, point)};
  const size_t index = latest.second;
  if (runs.empty() || runs.back().draw != index) runs.push_back({step, index});
}

size_t Plan::list(Draw draw, const BindPoint& point) {
  draw.pipeline = point.pipeline;
  draw.firstTexture = textures_.size();
  draw.firstArray = arrays_.size();
  if (!point.pipeline->images.empty()) listTextures(draw, point);

  const auto repeats = [&](const Draw& last) {
    const auto isSame = [](const BoundTexture& a, const BoundTexture& b) {
      return a.texture == b.texture && a.set == b.set && a.binding == b.binding && a.element == b.element &&
             a.linear == b.linear && a.unnormalized == b.unnormalized;
    };
    const std::span textures(textures_);
    const std::span arrays(arrays_);
    return last.pipeline == draw.pipeline && last.viewport == draw.viewport &&
           last.linesOrPoints == draw.linesOrPoints && last.isQuad == draw.isQuad &&
           std::ranges::equal(textures.first(draw.firstTexture).subspan(last.firstTexture),
                              textures.subspan(draw.firstTexture), isSame) &&
           std::ranges::equal(arrays.first(draw.firstArray).subspan(last.firstArray), arrays.subspan(draw.firstArray));
  };
  if (draws.empty() || !repeats(draws.back())) {
    draws.push_back(draw);
  } else {
    textures_.resize(draw.firstTexture);
    arrays_.resize(draw.firstArray);
  }
  return draws.size() - 1;
}

void Plan::decide(Extent groups, bool staysNative) {
  static constexpr std::array<const Report*, 1> kNative{&kNativeShader};
  Gpu& gpu = objects_.gpu;
  passes.clear();
  for (size_t i = 0; i < draws.size(); ++i) {
    const Draw& draw = draws[i];
    const bool isLast = i + 1 == draws.size();
    passes.push_back(
        {.attachments = attachments,
         .shaders = draw.pipeline->reports,
         .textures = std::span(textures_)
                         .first(isLast ? textures_.size() : draws[i + 1].firstTexture)
                         .subspan(draw.firstTexture),
         .groups = groups,
         .exactViewport = draw.viewport,
         .arrays = std::span(arrays_).first(isLast ? arrays_.size() : draws[i + 1].firstArray).subspan(draw.firstArray),
         .tag = draw.pipeline->hashes.empty() ? 0 : draw.pipeline->hashes.back(),
         .linesOrPoints = draw.linesOrPoints,
         // Zink and DXVK clear with a quad where a mask or a scissor is in the way.
         .clears = draws.size() == 1 && draw.isQuad && draw.pipeline->images.empty()});
    if (gpu.hasHadRules) gpu.rules.apply(gpu.policy, passes.back(), draw.pipeline->hashes);
  }
  if (staysNative) passes.push_back({.attachments = attachments, .shaders = kNative});
  if (passes.empty()) {
    passes.push_back({.attachments = attachments, .clears = true});
    if (gpu.hasHadRules) gpu.rules.apply(gpu.policy, passes.back());
  }
  converter_.decide([&]() -> auto& { return (decisions = gpu.policy.prepareAll(passes)).front(); });
}

}  // namespace renderscale::layer
