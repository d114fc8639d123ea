// Patches shaders when a pipeline is made, where specialization constants and primitives are known. Every state that
// counts pixels becomes dynamic, and the replay sets the pipeline's own values.
#pragma once

#include <renderscale/patch.hpp>

#include "layer/objects/layouts.hpp"
#include "layer/objects/render_passes.hpp"

namespace renderscale::layer {

/// Makes any pass native, with all that it reads.
extern const Report kNativeShader;

struct Stage {
  VkShaderStageFlagBits bit{};
  uint64_t hash = 0;            ///< for rule files
  Report report;                ///< with the program's numbers for sets
  bool mayCountTexels = false;  ///< it samples at an explicit level, as an unnormalized sampler requires
};

/// Each is the pipeline's own value, or none where that is dynamic.
struct FixedState {
  std::optional<std::vector<VkViewport>> viewports;
  std::optional<std::vector<VkRect2D>> scissors;
  std::optional<float> lineWidth;
  std::optional<std::array<float, 3>> depthBias;  ///< constant, clamp and slope
  std::optional<VkPolygonMode> polygonMode;
  std::optional<VkPrimitiveTopology> topology;
  std::optional<bool> writesDepth;
  std::optional<bool> testsStencil;
  // These are dynamic with their counts.
  bool countsViewports = false;
  bool countsScissors = false;
};

/// A binding through which shaders reach images or samplers.
struct Use {
  uint32_t set = 0;
  const SetBinding* binding = nullptr;
  bool isWritten = false;
  bool isOrdinary = false;  ///< no report asks anything of its images, or draws conclusions from them
};

struct Pipeline;

/// The same pipeline, patched for an unnormalized sampler at this binding. Only a draw shows which one is needed.
struct Variant {
  Binding unnormalized;
  Owned<VkPipeline> handle;
  std::unique_ptr<Pipeline> pipeline;
};

struct Pipeline {
  std::shared_ptr<PipelineLayout> layout;
  std::vector<std::shared_ptr<const Stage>> stages;
  FixedState fixed;
  std::vector<Variant> variants;

  // What follows from those.
  std::vector<const Report*> reports;
  std::vector<uint64_t> hashes;
  std::vector<Use> images;    ///< by set and binding
  std::vector<Use> samplers;  ///< those apart from images, if any image needs one
  bool mayCountTexels = false;
  uint32_t setsWithImages = 0;  ///< a bit for each set of those two lists
  uint64_t tableShape = 0;      ///< pipelines with the same one can share tables; 0 if it reads none
};

class Pipelines {
public:
  Pipelines(Gpu& gpu, DescriptorLayouts& layouts, RenderPasses& passes)
      : gpu_(gpu), layouts_(layouts), passes_(passes) {}

  VkResult createModule(const VkShaderModuleCreateInfo* info, const VkAllocationCallbacks* allocator,
                        VkShaderModule* out);
  void destroyModule(VkShaderModule handle, const VkAllocationCallbacks* allocator);
  VkResult createGraphics(VkPipelineCache cache, uint32_t count, const VkGraphicsPipelineCreateInfo* infos,
                          const VkAllocationCallbacks* allocator, VkPipeline* out);
  VkResult createCompute(VkPipelineCache cache, uint32_t count, const VkComputePipelineCreateInfo* infos,
                         const VkAllocationCallbacks* allocator, VkPipeline* out);
  void destroy(VkPipeline handle, const VkAllocationCallbacks* allocator);

  Known<VkPipeline, Pipeline> pipelines;

private:
  struct Workshop;

  template <class Info, class Create>
  VkResult create(Create function, VkPipelineCache cache, std::span<const Info> infos,
                  const VkAllocationCallbacks* allocator, VkPipeline* out);
  template <class Info, class Create>
  void addVariants(Create function, VkPipelineCache cache, const Info& given, Pipeline& pipeline, Workshop& workshop);
  VkResult change(VkGraphicsPipelineCreateInfo& info, Pipeline& pipeline, Workshop& workshop);
  VkResult change(VkComputePipelineCreateInfo& info, Pipeline& pipeline, Workshop& workshop);
  VkResult patch(VkPipelineShaderStageCreateInfo& info, Flags<Primitive> primitives, Pipeline& pipeline,
                 Workshop& workshop);
  bool hasDepthState(const VkGraphicsPipelineCreateInfo& info, VkGraphicsPipelineLibraryFlagsEXT parts);

  Gpu& gpu_;
  DescriptorLayouts& layouts_;
  RenderPasses& passes_;
  Known<VkShaderModule, std::vector<uint32_t>> modules_;
};

constexpr Primitive primitiveOf(VkPrimitiveTopology topology) {
  switch (topology) {
    case VK_PRIMITIVE_TOPOLOGY_POINT_LIST: return Primitive::Points;
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP:
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY: return Primitive::Lines;
    default: return Primitive::Triangles;
  }
}

}  // namespace renderscale::layer
