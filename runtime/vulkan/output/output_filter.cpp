#include <renderscale/vulkan/output_filter.hpp>

#include "runtime/vulkan/core/core.hpp"
#include "runtime/vulkan/core/screen_pipeline.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kFragmentShader[]{
#include "runtime/vulkan/shaders/spirv/output.frag.inc"
};

/// The values of `kind` in output.frag.
enum Kind : uint8_t { kFetchedBox, kSampledBox, kNearest, kBicubic, kSharp, kKinds };

bool isSrgb(VkFormat format) {
  return format == VK_FORMAT_R8G8B8A8_SRGB || format == VK_FORMAT_B8G8R8A8_SRGB ||
         format == VK_FORMAT_A8B8G8R8_SRGB_PACK32;
}

bool canFilter(const Gpu& gpu, VkFormat format) {
  return format != VK_FORMAT_UNDEFINED &&
         (gpu.formatProperties(format).optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0;
}

Kind kindOf(Filter filter, bool maySample) {
  switch (filter) {
    case Filter::Nearest: return kNearest;
    case Filter::Bicubic: return kBicubic;
    case Filter::Sharp: return kSharp;
    default: return maySample ? kSampledBox : kFetchedBox;
  }
}

/// The push constants of output.frag.
struct Mapping {
  VkOffset2D first;
  VkOffset2D last;
  std::array<float, 2> corner;
  std::array<float, 2> start;
  std::array<float, 2> stride;
  std::array<float, 2> box;
  float sharpness;
  VkBool32 decodes;
  VkBool32 encodes;
};

template <class Number>
std::array<float, 2> floats(Number x, Number y) {
  return {static_cast<float>(x), static_cast<float>(y)};
}

Mapping mappingOf(Rect source, const Picture& picture, VkRect2D where, const FilterOptions& options) {
  const VkOffset2D end{source.x + static_cast<int32_t>(source.width), source.y + static_cast<int32_t>(source.height)};
  const auto pixel = floats(1.0 * source.width / where.extent.width, 1.0 * source.height / where.extent.height);
  return {.first = {source.x, source.y},
          .last = {end.x - 1, end.y - 1},
          .corner = floats(where.offset.x, where.offset.y),
          .start = floats(source.x, picture.flipY ? end.y : source.y),
          .stride = {pixel[0], picture.flipY ? -pixel[1] : pixel[1]},
          .box = options.filter == Filter::Area ? pixel : floats(1, 1),
          .sharpness = options.sharpness,
          .decodes = options.linearLight && !isSrgb(picture.format),
          .encodes = options.linearLight};
}

}  // namespace

struct OutputFilter::State {
  struct Objects {
    Owned<VkSampler> nearest;
    Owned<VkSampler> linear;
    SetLayout setLayout;
    Owned<VkPipelineLayout> layout;
    std::array<Owned<VkPipeline>, kKinds> pipelines;
    std::vector<std::pair<DescriptorSet, uint64_t>> sets;  ///< each with the frame that last used it
  };

  explicit State(Core& shared) : core(shared) {}
  ~State() { core.timeline.retire(std::move(objects)); }

  Expected<const DescriptorSet*> takeSet() {
    auto found =
        std::ranges::find_if(objects.sets, [&](const auto& set) { return core.timeline.hasFinished(set.second); });
    if (found == objects.sets.end()) {
      DescriptorSet set;
      RENDERSCALE_TRY(core.gpu.createSet(set, objects.setLayout));
      found = objects.sets.emplace(found, std::move(set), 0);
    }
    found->second = core.timeline.current();
    return &found->first;
  }

  Core& core;
  Objects objects;
};

Expected<OutputFilter> OutputFilter::create(Context& context, const OutputTarget& target) {
  RENDERSCALE_TRY(require(target.renderPass != VK_NULL_HANDLE || target.format != VK_FORMAT_UNDEFINED,
                          "an output target needs a render pass or a format"));
  auto state = std::make_unique<State>(context.core());
  const Gpu& gpu = context.core().gpu;
  State::Objects& made = state->objects;
  RENDERSCALE_TRY(gpu.createSampler(made.nearest));
  RENDERSCALE_TRY(gpu.createSampler(made.linear, VK_FILTER_LINEAR));
  RENDERSCALE_TRY(gpu.createSetLayout(
      made.setLayout, {{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}));
  RENDERSCALE_TRY(
      gpu.createPipelineLayout(made.layout, made.setLayout, {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(Mapping)}));
  for (uint32_t kind = 0; kind < kKinds; ++kind) {
    RENDERSCALE_TRY(createScreenPipeline(gpu, made.pipelines[kind],
                                         {.purpose = "renderscale output filter",
                                          .fragmentShader = kFragmentShader,
                                          .layout = *made.layout,
                                          .renderPass = target.renderPass,
                                          .subpass = target.subpass,
                                          .format = target.format,
                                          .constant = kind}));
  }
  return OutputFilter(std::move(state));
}

OutputFilter::OutputFilter(std::unique_ptr<State> state) : state_(std::move(state)) {}
OutputFilter::OutputFilter(OutputFilter&&) noexcept = default;
OutputFilter& OutputFilter::operator=(OutputFilter&&) noexcept = default;
OutputFilter::~OutputFilter() = default;

Status OutputFilter::draw(Recorder& recorder, const Picture& picture, VkRect2D where, const FilterOptions& options) {
  const VkCommandBuffer commands = recorder.commands();
  const auto [native, host] = picture.resolution;
  Rect crop{picture.crop.offset.x, picture.crop.offset.y, picture.crop.extent.width, picture.crop.extent.height};
  if (crop.empty()) crop = {0, 0, native.width, native.height};
  RENDERSCALE_TRY(checkBegun(commands));
  RENDERSCALE_TRY(require(picture.view != VK_NULL_HANDLE && !crop.empty(), "a picture has no view or no size"));
  RENDERSCALE_TRY(require(std::min({crop.x, crop.y, where.offset.x, where.offset.y}) >= 0 &&
                              int64_t{crop.x} + crop.width <= native.width &&
                              int64_t{crop.y} + crop.height <= native.height,
                          "a crop reaches outside its picture, or the place for it starts outside the target"));
  RENDERSCALE_TRY(require(options.filter <= Filter::Sharp && options.sharpness >= 0 && options.sharpness <= 1,
                          "the filter is unknown, or its sharpness is outside 0 to 1"));
  const Rect source = picture.resolution.toHost(crop);
  if (source.empty() || where.extent.width == 0 || where.extent.height == 0) return {};
  const auto set = state_->takeSet();
  if (!set) return set.error();

  const Gpu& gpu = state_->core.gpu;
  const State::Objects& objects = state_->objects;
  const Mapping mapping = mappingOf(source, picture, where, options);
  // A sampler would blend the texels before the shader could decode them.
  const Kind kind = kindOf(options.filter, !mapping.decodes && canFilter(gpu, picture.format));
  const VkDescriptorImageInfo image{kind == kSampledBox ? *objects.linear : *objects.nearest, picture.view,
                                    picture.layout};
  gpu.writeDescriptor(**set, objects.setLayout.bindings[0], nullptr, &image);
  gpu.vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, *objects.pipelines[kind]);
  gpu.vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, *objects.layout, 0, 1, &(*set)->handle, 0,
                                 nullptr);
  gpu.vk.vkCmdPushConstants(commands, *objects.layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(mapping), &mapping);
  coverWith(gpu, commands, where);
  gpu.vk.vkCmdDraw(commands, 3, 1, 0, 0);
  recorder.begin(commands);  // its tables are no longer bound
  return {};
}

}  // namespace renderscale::vulkan
