// Patches shaders when a pipeline is created, since only then are its specialization constants and primitives known.
// Viewports, scissors, line width and depth bias depend on the scale, so they are all made dynamic. Where the program
// gave fixed values, the replay scales and sets those.
#pragma once

#include <renderscale/patch.hpp>

#include "layer/objects/layouts.hpp"
#include "layer/objects/render_passes.hpp"

namespace renderscale::layer {

/// The report of a shader that wasn't patched. It makes the shader's pass native, and all that the pass reads.
extern const Report kNativeShader;

struct Stage {
  VkShaderStageFlagBits bit{};
  uint64_t hash = 0;            ///< the shaderHash() by which rule files name the shader
  Report report;                ///< uses the program's set numbers, from before moveSetFirst()
  bool mayCountTexels = false;  ///< it samples at an explicit level, so its sampler could be unnormalized
};

/// The state that the program fixed when it created the pipeline. A member is empty if that state is dynamic.
struct FixedState {
  std::optional<std::vector<VkViewport>> viewports;
  std::optional<std::vector<VkRect2D>> scissors;
  std::optional<float> lineWidth;
  std::optional<std::array<float, 3>> depthBias;  ///< constant, clamp and slope
  std::optional<VkPolygonMode> polygonMode;
  std::optional<VkPrimitiveTopology> topology;
  std::optional<bool> writesDepth;
  std::optional<bool> testsStencil;
  // True if the program uses VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, or SCISSOR_WITH_COUNT.
  bool countsViewports = false;
  bool countsScissors = false;
};

/// A binding through which shaders reach images or samplers.
struct Use {
  uint32_t set = 0;
  const SetBinding* binding = nullptr;
  bool isWritten = false;
  /// The shaders only read the binding's images, not just to blur them, and at any scale. A plan may then leave out an
  /// image that is never scaled.
  bool isOrdinary = false;
};

struct Pipeline;

/// A copy of a pipeline, patched for an unnormalized sampler at one binding. Only a draw shows which variant is needed.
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

  // completePipeline() derives the members below from the stages and the layout.
  std::vector<const Report*> reports;
  std::vector<uint64_t> hashes;
  std::vector<Use> images;    ///< sorted by set and binding
  std::vector<Use> samplers;  ///< the bindings of separate samplers; empty if no image is sampled with one
  bool mayCountTexels = false;
  uint32_t setsWithImages = 0;  ///< a bit for each set that appears in `images` or `samplers`
  /// A hash of how the stages' tables are laid out. Pipelines with equal hashes can share tables. 0 if there are none.
  uint64_t tableShape = 0;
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
