// renderscale run --scale 2 -- bench-layer-gpu [WIDTH HEIGHT [ROUNDS]]: the GPU's time for passes under the layer,
// against the same program run at the large size. It needs no display.
#include <algorithm>
#include <cstdio>

#include <renderscale/scale.hpp>

#include "layer/programs/gpu.hpp"
#include "shaders.hpp"
#include "twice.hpp"

using namespace renderscale::bench;
using namespace renderscale::test::plain;
using renderscale::test::check;

namespace {

enum Work : uint8_t { kGeometry, kFetches, kLinear, kCompute, kNearest, kMixed };
constexpr std::array kWorks{"geometry", "fetches", "linear", "compute", "nearest", "in turn"};
constexpr int kRepeats = 10;

class Program {
public:
  explicit Program(VkExtent2D size) : gpu_({}) {
    for (size_t i = 0; i < 2; ++i) {
      targets_[i] = gpu_.target(gpu_.image(size, kTargetUsage | VK_IMAGE_USAGE_STORAGE_BIT));
      sets_[i] = gpu_.set(setLayout_);
    }
    for (size_t i = 0; i < 2; ++i) {
      gpu_.write(sets_[i], targets_[1 - i]);
      gpu_.write(sets_[i], targets_[i], VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1);
    }
    gpu_.sampler = gpu_.make(vkCreateSampler, vkDestroySampler, {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
    for (size_t i = 0; i < 2; ++i) gpu_.write(nearestSets_[i] = gpu_.set(setLayout_), targets_[1 - i]);
    VkRenderPass pass = targets_[0].pass;
    pipelines_ = {gpu_.pipeline(kFanVert, kFanFrag, layout_, pass),
                  gpu_.pipeline(kScreenVert, kMirrorFrag, layout_, pass),
                  gpu_.pipeline(kScreenVert, kStretchFrag, layout_, pass), gpu_.kernel(kInvertComp, layout_)};
    pipelines_[kNearest] = pipelines_[kLinear];
    vkGetPhysicalDeviceProperties(gpu_.physical, &properties);
  }

  double milliseconds(size_t work) {
    record(commands_, [&](VkCommandBuffer) {
      pass(kGeometry, 1);  // the first pass's input
      renderscale::test::recordTimed(commands_, timestamps_, [&](VkCommandBuffer) {
        for (size_t i = 0; i < kRepeats; ++i) pass(work == kMixed ? i % kMixed : work, i % 2);
      });
    });
    gpu_.submit({&commands_, 1});
    gpu_.finish();
    std::array<uint64_t, 2> ticks{};
    check(vkGetQueryPoolResults(gpu_.device, timestamps_, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                VK_QUERY_RESULT_64_BIT));
    return static_cast<double>(ticks[1] - ticks[0]) * properties.limits.timestampPeriod * 1e-6;
  }

  VkPhysicalDeviceProperties properties{};

private:
  /// Writes one target, from the other.
  void pass(size_t work, size_t to) {
    const Target& target = targets_[to];
    if (work == kCompute) {
      transition(commands_, target, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
      vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_[work]);
      vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &sets_[to], 0, nullptr);
      vkCmdDispatch(commands_, (target.size.width + 7) / 8, (target.size.height + 7) / 8, 1);
      transition(commands_, target, VK_IMAGE_LAYOUT_GENERAL, kReadOnly);
      return;
    }
    inPass(commands_, target, [&](VkCommandBuffer) {
      if (work != kGeometry)
        return drawScreen(commands_, pipelines_[work], layout_, (work == kNearest ? nearestSets_ : sets_)[to]);
      vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_[work]);
      for (int fan = 0; fan < 8; ++fan) {
        const float turn = 0.03F * static_cast<float>(fan);
        vkCmdPushConstants(commands_, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof turn, &turn);
        vkCmdDraw(commands_, 72, 1, 0, 0);
      }
    });
  }

  Gpu gpu_;
  VkDescriptorSetLayout setLayout_ = gpu_.setLayout({kSampled, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE});
  VkPipelineLayout layout_ = gpu_.layout({setLayout_});
  VkCommandBuffer commands_ = gpu_.commands();
  VkQueryPool timestamps_ =
      gpu_.make(vkCreateQueryPool, vkDestroyQueryPool,
                {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2});
  std::array<Target, 2> targets_;
  std::array<VkDescriptorSet, 2> sets_{};
  std::array<VkDescriptorSet, 2> nearestSets_{};
  std::array<VkPipeline, kMixed> pipelines_{};
};

}  // namespace

int main(int argc, char** argv) try {
  const auto argument = [&](int at, uint32_t usual) {
    return at < argc ? static_cast<uint32_t>(std::stoul(argv[at])) : usual;
  };
  const VkExtent2D native{argument(1, 1920), argument(2, 1080)};
  auto layered = std::make_unique<Program>(native);
  layersCode();
  const char* given = std::getenv("RENDERSCALE_SCALE");
  const float scale = given ? std::strtof(given, nullptr) : 0;
  if (scale <= 0) throw std::runtime_error("give renderscale run a number as --scale");
  const renderscale::Extent large = renderscale::Extent{native.width, native.height}.scaled(scale);
  const std::array programs{withoutLayer<Program>(native), withoutLayer<Program>(VkExtent2D{large.width, large.height}),
                            std::move(layered)};

  std::printf("%s: median ms for %d passes of %ux%u at scale %g\n%-10s %9s %9s %9s %14s\n",
              programs[0]->properties.deviceName, kRepeats, native.width, native.height, scale, "", "native", "large",
              "layer", "layer / large");
  for (size_t work = 0; work < kWorks.size(); ++work) {
    std::array<std::vector<double>, 3> times;
    for (uint32_t round = 0; round < std::max(1U, argument(3, 101)); ++round)
      for (size_t i = 0; i < times.size(); ++i) times[i].push_back(programs[i]->milliseconds(work));
    for (auto& each : times) std::ranges::sort(each);
    const auto median = [&](size_t i) { return times[i][times[i].size() / 2]; };
    std::printf("%-10s %9.3f %9.3f %9.3f %14.3f\n", kWorks[work], median(0), median(1), median(2),
                median(2) / median(1));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
