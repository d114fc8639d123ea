#include "layer/objects/pipelines.hpp"

#include <renderscale/sets.hpp>

#include "layer/control/link.hpp"

namespace renderscale::layer {

const Report kNativeShader{.dispatchReason = Reason::UnknownImage, .reason = Reason::UnknownImage};

namespace {

constexpr VkGraphicsPipelineLibraryFlagsEXT kVertexInput = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
constexpr VkGraphicsPipelineLibraryFlagsEXT kGeometry = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
constexpr VkGraphicsPipelineLibraryFlagsEXT kFragments = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
constexpr VkGraphicsPipelineLibraryFlagsEXT kOutput = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;

/// The patcher puts the table in this set, which no shader uses because no device binds so many. moveSetFirst() then
/// makes it set 0.
constexpr uint32_t kUnusedSet = 1024;

bool hasDynamic(const VkGraphicsPipelineCreateInfo& info, VkDynamicState state) {
  const VkPipelineDynamicStateCreateInfo* list = info.pDynamicState;
  return list != nullptr && std::ranges::count(std::span(list->pDynamicStates, list->dynamicStateCount), state) != 0;
}

void readRasterization(const VkGraphicsPipelineCreateInfo& info, FixedState& fixed) {
  fixed.countsViewports = hasDynamic(info, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
  fixed.countsScissors = hasDynamic(info, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
  const VkPipelineRasterizationStateCreateInfo* raster = info.pRasterizationState;
  if (raster != nullptr) {
    if (!hasDynamic(info, VK_DYNAMIC_STATE_LINE_WIDTH)) fixed.lineWidth = raster->lineWidth;
    if (!hasDynamic(info, VK_DYNAMIC_STATE_POLYGON_MODE_EXT)) fixed.polygonMode = raster->polygonMode;
    if (!hasDynamic(info, VK_DYNAMIC_STATE_DEPTH_BIAS))
      fixed.depthBias = {raster->depthBiasConstantFactor, raster->depthBiasClamp, raster->depthBiasSlopeFactor};
  }
}

/// Whether rasterization is off. Vulkan then ignores the state of later stages, so its pointers may be invalid.
bool discardsAll(const VkGraphicsPipelineCreateInfo& info) {
  return !hasDynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) && info.pRasterizationState != nullptr &&
         info.pRasterizationState->rasterizerDiscardEnable != VK_FALSE;
}

void readViewports(const VkGraphicsPipelineCreateInfo& info, FixedState& fixed) {
  const VkPipelineViewportStateCreateInfo* state = discardsAll(info) ? nullptr : info.pViewportState;
  if (state == nullptr) return;
  if (!fixed.countsViewports && !hasDynamic(info, VK_DYNAMIC_STATE_VIEWPORT))
    fixed.viewports.emplace(state->pViewports, state->pViewports + state->viewportCount);
  if (!fixed.countsScissors && !hasDynamic(info, VK_DYNAMIC_STATE_SCISSOR))
    fixed.scissors.emplace(state->pScissors, state->pScissors + state->scissorCount);
}

void makeSizesDynamic(VkGraphicsPipelineCreateInfo& info, const FixedState& fixed, Arena& arena) {
  auto state = info.pDynamicState != nullptr ? *info.pDynamicState : typed(VkPipelineDynamicStateCreateInfo{});
  auto* states = arena.array<VkDynamicState>(state.dynamicStateCount + 4);
  std::copy_n(state.pDynamicStates, state.dynamicStateCount, states);
  const auto add = [&](VkDynamicState one) {
    if (!hasDynamic(info, one)) states[state.dynamicStateCount++] = one;
  };
  if (!fixed.countsViewports) add(VK_DYNAMIC_STATE_VIEWPORT);
  if (!fixed.countsScissors) add(VK_DYNAMIC_STATE_SCISSOR);
  add(VK_DYNAMIC_STATE_LINE_WIDTH);
  add(VK_DYNAMIC_STATE_DEPTH_BIAS);
  state.pDynamicStates = states;
  info.pDynamicState = arena.add(state);
}

/// Adds a library's stages and state to the pipeline that links it. Each piece of state comes from one library.
void linkLibrary(const Pipeline& library, Pipeline& pipeline) {
  const auto take = [&](auto... members) {
    ((pipeline.fixed.*members = library.fixed.*members ? library.fixed.*members : pipeline.fixed.*members), ...);
  };
  take(&FixedState::viewports, &FixedState::scissors, &FixedState::lineWidth, &FixedState::depthBias,
       &FixedState::polygonMode, &FixedState::topology, &FixedState::writesDepth, &FixedState::testsStencil,
       &FixedState::countsViewports, &FixedState::countsScissors);
  pipeline.stages.insert(pipeline.stages.end(), library.stages.begin(), library.stages.end());
  if (!pipeline.layout) pipeline.layout = library.layout;
}

std::vector<Specialization> specializationOf(const VkSpecializationInfo* info) {
  std::vector<Specialization> values;
  for (uint32_t i = 0; info != nullptr && i < info->mapEntryCount; ++i) {
    const VkSpecializationMapEntry& entry = info->pMapEntries[i];
    if (entry.size != sizeof(uint32_t)) continue;
    std::memcpy(&values.emplace_back(Specialization{entry.constantID}).value,
                static_cast<const std::byte*>(info->pData) + entry.offset, entry.size);
  }
  return values;
}

bool samplesAtExplicitLevel(std::span<const uint32_t> words) {
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kOpImageSampleExplicitLod = 88;
  for (size_t at = kHeaderWords; at < words.size(); at += std::max(words[at] >> 16, 1U)) {
    if ((words[at] & 0xFFFF) == kOpImageSampleExplicitLod) return true;
  }
  return false;
}

template <class Visit>
void forEachBinding(const PipelineLayout& layout, Visit visit) {
  for (uint32_t set = 0; set < layout.sets.size(); ++set) {
    if (!layout.sets[set]) continue;
    for (const SetBinding& binding : layout.sets[set]->bindings) visit(set, binding);
  }
}

void completePipeline(Pipeline& pipeline) {
  Hash shape;
  for (const auto& stage : pipeline.stages) {
    pipeline.reports.push_back(&stage->report);
    pipeline.hashes.push_back(stage->hash);
    pipeline.mayCountTexels = pipeline.mayCountTexels || stage->mayCountTexels;
    if (!stage->report.table) continue;
    shape.add(stage->report.table->binding, stage->report.table->entries);
    for (const Texture& texture : stage->report.textures) {
      if (texture.slot) shape.add(*texture.slot, texture.set, texture.binding, texture.count, texture.usage);
    }
  }
  pipeline.tableShape = shape.value;
  if (!pipeline.layout) return;

  bool needsSamplers = false;
  forEachBinding(*pipeline.layout, [&](uint32_t set, const SetBinding& binding) {
    Flags<Usage> usage;
    bool mustBeNative = false;
    for (const auto& stage : pipeline.stages) {
      if (stage->report.reason == Reason::UnknownImage && (binding.stages & stage->bit) != 0) mustBeNative = true;
      for (const Texture& texture : stage->report.textures) {
        if (texture.set != set || texture.binding != binding.number) continue;
        usage |= texture.usage;
        mustBeNative = mustBeNative || texture.reason;
      }
    }
    if (binding.type == VK_DESCRIPTOR_TYPE_SAMPLER) pipeline.samplers.push_back({set, &binding});
    // Input attachments are left out, since the plan already lists them among the attachments of the render pass.
    if ((usage.empty() && !mustBeNative) || !namesView(binding.type) ||
        binding.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
      return;
    pipeline.images.push_back({set, &binding, usage.has(Usage::Write),
                               !mustBeNative && !usage.hasAny({Usage::Write, Usage::Atomic, Usage::OnlyBlur})});
    if (!namesSampler(binding.type) && usage.hasAny({Usage::Sample, Usage::Gather})) needsSamplers = true;
  });
  if (!needsSamplers) pipeline.samplers.clear();
  for (const std::vector<Use>* uses : {&pipeline.images, &pipeline.samplers}) {
    for (const Use& use : *uses) pipeline.setsWithImages |= 1U << use.set;
  }
}

}  // namespace

/// Temporary things that one call to create pipelines needs until the driver has made them.
struct Pipelines::Workshop {
  Arena arena;
  Patcher patcher;
  std::vector<VkShaderModule> modules;
  std::vector<Binding> unnormalized;  ///< the binding of the variant that is being made, if any
};

VkResult Pipelines::createModule(const VkShaderModuleCreateInfo* info, const VkAllocationCallbacks* allocator,
                                 VkShaderModule* out) {
  const VkResult result = gpu_.vk.vkCreateShaderModule(gpu_.device, info, allocator, out);
  if (result != VK_SUCCESS) return result;
  const auto words = std::make_shared<std::vector<uint32_t>>(info->pCode, info->pCode + info->codeSize / 4);
  const std::scoped_lock lock(gpu_.mutex);
  control::dumpShader(gpu_.settings, *words);
  modules_[*out] = words;
  return result;
}

void Pipelines::destroyModule(VkShaderModule handle, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(gpu_.mutex);
  modules_.erase(handle);
  gpu_.vk.vkDestroyShaderModule(gpu_.device, handle, allocator);
}

VkResult Pipelines::patch(VkPipelineShaderStageCreateInfo& info, Flags<Primitive> primitives, Pipeline& pipeline,
                          Workshop& workshop) {
  const auto stage = std::make_shared<Stage>(Stage{info.stage, 0, kNativeShader});
  pipeline.stages.push_back(stage);
  auto* inlined =
      info.module == VK_NULL_HANDLE ? editIn<VkShaderModuleCreateInfo>(info.pNext, workshop.arena) : nullptr;
  std::unique_lock lock(gpu_.mutex);
  std::span<const uint32_t> words;
  if (inlined != nullptr) control::dumpShader(gpu_.settings, words = {inlined->pCode, inlined->codeSize / 4});
  if (const auto* known = modules_.get(info.module)) words = *known;
  lock.unlock();
  stage->hash = shaderHash(std::as_bytes(words));
  stage->mayCountTexels = samplesAtExplicitLevel(words);
  if (words.empty() || !pipeline.layout || !pipeline.layout->hasTables()) return VK_SUCCESS;

  Options options{.unsizedArrayEntries = 1,
                  .unnormalizedBindings = workshop.unnormalized,
                  .primitives = primitives,
                  .specialization = specializationOf(info.pSpecializationInfo)};
  forEachBinding(*pipeline.layout, [&](uint32_t set, const SetBinding& binding) {
    const auto isUnnormalized = [](const auto& sampler) { return sampler && sampler->isUnnormalized; };
    if (!binding.immutable.empty() && std::ranges::all_of(binding.immutable, isUnnormalized))
      options.unnormalizedBindings.push_back({set, binding.number});
    if (namesView(binding.type)) options.unsizedArrayEntries = std::max(options.unsizedArrayEntries, binding.count);
  });
  lock.lock();
  options.disabled = gpu_.rules.disabled(stage->hash);
  if (!gpu_.hasLargePoints) options.disabled |= Feature::PointSize;
  lock.unlock();
  // The table's binding depends on its kind of buffer, which is known only after patching. So try a uniform buffer, and
  // patch again if the patcher chose a storage buffer.
  for (const TableKind kind : {TableKind::Uniform, TableKind::Storage}) {
    options.table = TableAtBinding{{kUnusedSet, tableBinding(info.stage, kind)}};
    const Result patched = workshop.patcher.patch(words, options);
    if (!patched) break;
    const std::optional<Table>& table = patched->report.table;
    if (table && table->kind != kind) continue;
    if (table && kind == TableKind::Uniform && table->entries * 16 > gpu_.limits.maxUniformBufferRange) break;
    stage->report = patched->report;
    words = patched->words;
    break;
  }

  const std::span moved(workshop.arena.copy(words.data(), words.size()), words.size());
  moveSetFirst(moved, kUnusedSet);
  auto module = typed(VkShaderModuleCreateInfo{.codeSize = moved.size_bytes(), .pCode = moved.data()});
  if (inlined != nullptr) {
    module.pNext = inlined->pNext;
    *inlined = module;
    return VK_SUCCESS;
  }
  const VkResult result = gpu_.vk.vkCreateShaderModule(gpu_.device, &module, nullptr, &info.module);
  if (result == VK_SUCCESS) workshop.modules.push_back(info.module);
  return result;
}

bool Pipelines::hasDepthState(const VkGraphicsPipelineCreateInfo& info, VkGraphicsPipelineLibraryFlagsEXT parts) {
  if ((parts & kGeometry) != 0 && discardsAll(info)) return false;
  if (info.renderPass != VK_NULL_HANDLE) {
    const std::scoped_lock lock(gpu_.mutex);
    return passes_.passes.get(info.renderPass)->hasDepth[info.subpass];
  }
  const auto* formats = findIn<VkPipelineRenderingCreateInfo>(info.pNext);
  return (parts & kOutput) == 0 || (formats != nullptr && (formats->depthAttachmentFormat != VK_FORMAT_UNDEFINED ||
                                                           formats->stencilAttachmentFormat != VK_FORMAT_UNDEFINED));
}

VkResult Pipelines::change(VkGraphicsPipelineCreateInfo& info, Pipeline& pipeline, Workshop& workshop) {
  VkGraphicsPipelineLibraryFlagsEXT parts = kVertexInput | kGeometry | kFragments | kOutput;
  if (const auto* linked = findIn<VkPipelineLibraryCreateInfoKHR>(info.pNext); linked && linked->libraryCount != 0) {
    parts = 0;
    const std::scoped_lock lock(gpu_.mutex);
    for (VkPipeline library : std::span(linked->pLibraries, linked->libraryCount))
      linkLibrary(*pipelines.get(library), pipeline);
  }
  if (const auto* library = findIn<VkGraphicsPipelineLibraryCreateInfoEXT>(info.pNext)) parts = library->flags;

  const uint32_t count = (parts & (kGeometry | kFragments)) != 0 ? info.stageCount : 0;
  const std::span stages(workshop.arena.copy(info.pStages, count), count);
  VkShaderStageFlags bits = 0;
  for (const VkPipelineShaderStageCreateInfo& stage : stages) bits |= stage.stage;
  if (count != 0) info.pStages = stages.data();

  FixedState& fixed = pipeline.fixed;
  if ((bits & VK_SHADER_STAGE_MESH_BIT_EXT) != 0) {
    fixed.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  } else if ((parts & kVertexInput) != 0 && !hasDynamic(info, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY) &&
             info.pInputAssemblyState != nullptr) {
    fixed.topology = info.pInputAssemblyState->topology;
  }
  if ((parts & kGeometry) != 0) {
    readRasterization(info, fixed);
    readViewports(info, fixed);
    makeSizesDynamic(info, fixed, workshop.arena);
  }
  if ((parts & kFragments) != 0) {
    const VkPipelineDepthStencilStateCreateInfo* state = hasDepthState(info, parts) ? info.pDepthStencilState : nullptr;
    if (!hasDynamic(info, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE)) fixed.writesDepth = state && state->depthWriteEnable;
    if (!hasDynamic(info, VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE)) fixed.testsStencil = state && state->stencilTestEnable;
  }

  Flags<Primitive> primitives = Options().primitives;
  const bool drawsItsInput = (bits & ~VkShaderStageFlags{VK_SHADER_STAGE_FRAGMENT_BIT}) == VK_SHADER_STAGE_VERTEX_BIT;
  if (drawsItsInput && fixed.topology && fixed.polygonMode == VK_POLYGON_MODE_FILL)
    primitives = primitiveOf(*fixed.topology);
  for (VkPipelineShaderStageCreateInfo& stage : stages) {
    if ((parts & (stage.stage == VK_SHADER_STAGE_FRAGMENT_BIT ? kFragments : kGeometry)) == 0) continue;
    if (const VkResult result = patch(stage, primitives, pipeline, workshop); result != VK_SUCCESS) return result;
  }
  return VK_SUCCESS;
}

VkResult Pipelines::change(VkComputePipelineCreateInfo& info, Pipeline& pipeline, Workshop& workshop) {
  return patch(info.stage, {}, pipeline, workshop);
}

/// Compiles a variant of the pipeline for each texture that might get an unnormalized sampler, as programs use to
/// stretch their picture into the window. Waiting for the first draw would mean keeping a deep copy of the create info,
/// so the variants are compiled now, for the few pipelines that could need them.
template <class Info, class Create>
void Pipelines::addVariants(Create function, VkPipelineCache cache, const Info& given, Pipeline& pipeline,
                            Workshop& workshop) {
  constexpr size_t kMostTextures = 2;
  if (!layouts_.hasUnnormalizedSamplers || !pipeline.mayCountTexels ||
      findIn<VkGraphicsPipelineLibraryCreateInfoEXT>(given.pNext) ||
      findIn<VkPipelineLibraryCreateInfoKHR>(given.pNext)) {
    return;
  }
  std::vector<Binding> sampled;
  for (const Report* report : pipeline.reports) {
    for (const Texture& texture : report->textures) {
      if (texture.scalable() && texture.usage.has(Usage::Sample) && !texture.usage.has(Usage::Unnormalized))
        sampled.push_back({texture.set, texture.binding});
    }
  }
  if (sampled.size() > kMostTextures) return;
  for (const Binding binding : sampled) {
    Info info = given;
    info.flags &= ~VkPipelineCreateFlags{VK_PIPELINE_CREATE_DERIVATIVE_BIT};
    auto variant = std::make_unique<Pipeline>(Pipeline{pipeline.layout});
    workshop.unnormalized = {binding};
    VkPipeline handle = VK_NULL_HANDLE;
    if (change(info, *variant, workshop) != VK_SUCCESS ||
        function(gpu_.device, cache, 1, &info, nullptr, &handle) != VK_SUCCESS) {
      continue;
    }
    completePipeline(*variant);
    pipeline.variants.push_back(
        {binding, {gpu_.context, gpu_.device, handle, gpu_.vk.vkDestroyPipeline}, std::move(variant)});
  }
}

template <class Info, class Create>
VkResult Pipelines::create(Create function, VkPipelineCache cache, std::span<const Info> infos,
                           const VkAllocationCallbacks* allocator, VkPipeline* out) {
  Workshop workshop;
  std::vector<Info> changed(infos.begin(), infos.end());
  std::vector<std::shared_ptr<Pipeline>> made;
  VkResult result = VK_SUCCESS;
  for (Info& info : changed) {
    Pipeline& pipeline = *made.emplace_back(std::make_shared<Pipeline>());
    pipeline.layout = layouts_.pipelineLayout(info.layout);
    if (result == VK_SUCCESS) result = change(info, pipeline, workshop);
    completePipeline(pipeline);
  }
  std::fill_n(out, infos.size(), VkPipeline());
  if (result == VK_SUCCESS) result = function(gpu_.device, cache, countOf(changed), changed.data(), allocator, out);
  for (size_t i = 0; i < made.size(); ++i) {
    if (out[i] != VK_NULL_HANDLE) addVariants(function, cache, infos[i], *made[i], workshop);
  }
  for (VkShaderModule module : workshop.modules) gpu_.vk.vkDestroyShaderModule(gpu_.device, module, nullptr);

  const std::scoped_lock lock(gpu_.mutex);
  for (size_t i = 0; i < made.size(); ++i) {
    if (out[i] != VK_NULL_HANDLE) pipelines[out[i]] = made[i];
  }
  return result;
}

VkResult Pipelines::createGraphics(VkPipelineCache cache, uint32_t count, const VkGraphicsPipelineCreateInfo* infos,
                                   const VkAllocationCallbacks* allocator, VkPipeline* out) {
  return create(gpu_.vk.vkCreateGraphicsPipelines, cache, std::span(infos, count), allocator, out);
}

VkResult Pipelines::createCompute(VkPipelineCache cache, uint32_t count, const VkComputePipelineCreateInfo* infos,
                                  const VkAllocationCallbacks* allocator, VkPipeline* out) {
  return create(gpu_.vk.vkCreateComputePipelines, cache, std::span(infos, count), allocator, out);
}

void Pipelines::destroy(VkPipeline handle, const VkAllocationCallbacks* allocator) {
  {
    const std::scoped_lock lock(gpu_.mutex);
    pipelines.erase(handle);
  }
  gpu_.vk.vkDestroyPipeline(gpu_.device, handle, allocator);
}

}  // namespace renderscale::layer
