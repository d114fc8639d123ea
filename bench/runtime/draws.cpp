#include <cstdio>
#include <random>

#include "measurements.hpp"
#include "support/scaling/host.hpp"

namespace renderscale::bench {
namespace {

using namespace test;

/// A lit surface: three of a material's native textures, and a scaled one that is fetched by the pixel's position.
constexpr const char* kSurface = R"(
  layout(binding = 0) uniform sampler2D albedo;
  layout(binding = 1) uniform sampler2D normals;
  layout(binding = 2) uniform sampler2D gloss;
  layout(binding = 3) uniform sampler2D light;
  layout(location = 0) out vec4 color;
  void main() { color = value * texture(albedo, uv) * texture(normals, uv) * texture(gloss, uv) * texelFetch(light, p, 0); })";

/// When the host calls the runtime.
enum class Calls : uint8_t {
  Never,
  WhenStale,  ///< it keeps each material's decision beside its descriptor set
  AtEachChange,
};

class Scene {
public:
  Scene(Device& device, uint32_t liveTextures) : host_(2, {.device = &device}) {
    // The textures in use are spread evenly among the live ones.
    std::vector<TextureId> used;
    for (uint32_t i = 0; i + 3 < liveTextures; ++i) {
      const TextureId id = host_.texture({4, 4});
      if (i % (liveTextures / kMaterials) == 0 && used.size() < kMaterials) used.push_back(id);
    }
    const TextureId light = host_.texture({64, 64});
    must(host_.textures.prepare(host_.recorder, {std::array{Attachment{light}}}));
    for (uint32_t i = 0; i < kMaterials; ++i) {
      const std::array ids{used[i], used[(i + 31) % kMaterials], used[(i + 62) % kMaterials], light};
      Material& material = materials_.emplace_back();
      for (uint32_t binding = 0; binding < 4; ++binding) material.textures[binding] = {ids[binding], 0, binding};
      target_ = must(host_.textures.prepare(host_.recorder, passOf(material)))->target;
      material.set = host_.descriptors(program_, ids);
    }
  }

  /// Each draw pushes its constants. Each change of material binds a descriptor set.
  double record(Calls calls, uint32_t drawsPerMaterial) {
    VkCommandBuffer commands = restart();
    host_.enterRenderPass(target_, attachments_[0].texture, attachments_[1].texture);
    program_.bind(commands, materials_[0].set, {});
    coverWith(commands, {{}, {target_.host.width, target_.host.height}});
    const double seconds = secondsOf([&] {
      if (calls == Calls::Never) draw<Calls::Never>(commands, drawsPerMaterial);
      if (calls == Calls::WhenStale) draw<Calls::WhenStale>(commands, drawsPerMaterial);
      if (calls == Calls::AtEachChange) draw<Calls::AtEachChange>(commands, drawsPerMaterial);
    });
    host_.leaveRenderPass();
    host_.textures.endFrame();
    return seconds / kDraws;
  }

  /// Only the runtime's part of draws that each have another material.
  double callRuntime() {
    return secondsOf([&] {
             for (uint32_t i = 0; i < kDraws; ++i) prepare(materials_[i % kMaterials]);
           }) /
           kDraws;
  }

private:
  struct Material {
    std::array<BoundTexture, 4> textures;
    VkDescriptorSet set = VK_NULL_HANDLE;
    uint64_t tablesRevision = 0;
    Decision decision;
  };

  /// The pool keeps its memory, as in a host's steady state.
  VkCommandBuffer restart() {
    check(vkResetCommandPool(host_.device.handle(), pool_.get(), 0));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands_, &begin));
    host_.recorder.begin(commands_);
    return commands_;
  }

  [[nodiscard]] renderscale::Pass passOf(const Material& material) const {
    return {attachments_, program_.shaders(), material.textures};
  }

  const Decision* prepare(const Material& material) {
    const renderscale::Pass pass = passOf(material);
    const auto decision = host_.textures.prepare(host_.recorder, pass);
    if (!decision || !host_.recorder.bindTables(program_.layout(), pass, **decision))
      throw std::runtime_error("a draw failed");
    return *decision;
  }

  template <Calls When>
  void draw(VkCommandBuffer commands, uint32_t drawsPerMaterial) {
    const Policy& policy = host_.textures.policy();
    VkPipelineLayout layout = program_.layout().handle;
    for (uint32_t run = 0; run < kDraws / drawsPerMaterial; ++run) {
      Material& material = materials_[run % kMaterials];
      if (When == Calls::AtEachChange) prepare(material);
      if (When == Calls::WhenStale &&
          !(policy.holds(material.decision) && material.tablesRevision == host_.recorder.tablesRevision())) {
        material.decision = *prepare(material);
        material.tablesRevision = host_.recorder.tablesRevision();
      }
      bindSets_(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &material.set, 0, nullptr);
      for (uint32_t i = 0; i < drawsPerMaterial; ++i) {
        const std::array<float, 16> matrix{static_cast<float>(i)};
        pushConstants_(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof(matrix), matrix.data());
        draw_(commands, 36, 1, 0, 0);
      }
    }
  }

  /// Straight from the driver, as a tuned host has them.
  template <class Function>
  [[nodiscard]] Function load(const char* name) const {
    return reinterpret_cast<Function>(vkGetDeviceProcAddr(host_.device.handle(), name));
  }

  Host host_;
  Owned<VkCommandPool> pool_ = host_.device.commandPool();
  VkCommandBuffer commands_ = host_.device.beginIn(pool_.get());
  PFN_vkCmdBindDescriptorSets bindSets_ = load<PFN_vkCmdBindDescriptorSets>("vkCmdBindDescriptorSets");
  PFN_vkCmdPushConstants pushConstants_ = load<PFN_vkCmdPushConstants>("vkCmdPushConstants");
  PFN_vkCmdDraw draw_ = load<PFN_vkCmdDraw>("vkCmdDraw");
  const Program& program_ = host_.program({.fragment = kSurface, .state = {.depth = VK_FORMAT_D32_SFLOAT}});
  std::array<Attachment, 2> attachments_{
      {{host_.texture({64, 64})}, {host_.texture({64, 64}, {VK_FORMAT_D32_SFLOAT})}}};
  Resolution target_;
  std::vector<Material> materials_;
};

/// The policy alone, with each draw's four textures picked at random from all.
class RandomDraws {
public:
  explicit RandomDraws(uint32_t liveTextures) {
    policy_.setScale(2);
    std::vector<TextureId> ids;
    while (ids.size() < liveTextures) ids.push_back(policy_.create({{64, 64}}));
    target_ = {ids[0]};
    std::minstd_rand random;
    for (uint32_t i = 0; i < 4 * kDraws; ++i) bound_.push_back({ids[1 + random() % (liveTextures - 1)], 0, i % 4});
  }

  double run() {
    policy_.endFrame();
    return secondsOf([&] {
             for (size_t i = 0; i < kDraws; ++i)
               policy_.prepare({{&target_, 1}, {}, std::span(bound_).subspan(4 * i, 4)});
           }) /
           kDraws;
  }

private:
  Policy policy_;
  Attachment target_;
  std::vector<BoundTexture> bound_;
};

void keepLeast(double& least, double seconds) { least = least == 0 ? seconds : std::min(least, seconds); }

}  // namespace

void measureDraws(Device& device, int rounds) {
  std::printf("\n%-20s %12s %16s %22s\n", "draws per material", "without, ns", "kept decisions",
              "called at each change");
  Scene scene(device, 100);
  for (const uint32_t drawsPerMaterial : {kDraws, 64U, 16U, 1U}) {
    std::array<double, 3> least{};
    for (size_t turn = 0; turn < least.size() * static_cast<size_t>(rounds); ++turn) {
      const size_t way = (turn + turn / least.size()) % least.size();  // each goes first in turn
      keepLeast(least[way], scene.record(static_cast<Calls>(way), drawsPerMaterial));
    }
    const auto added = [&](size_t way) { return (least[way] / least[0] - 1) * 100; };
    std::printf("%-20u %12.1f %+15.1f%% %+21.1f%%\n", drawsPerMaterial, least[0] * 1e9, added(1), added(2));
  }
}

void measureGrowth(Device& device, int rounds) {
  constexpr std::array kCounts{100U, 1000U, 10000U, 100000U};
  std::deque<Scene> scenes;
  std::deque<RandomDraws> randomDraws;
  for (const uint32_t count : kCounts) {
    scenes.emplace_back(device, count);
    randomDraws.emplace_back(count);
  }
  std::array<double, kCounts.size()> some{};
  std::array<double, kCounts.size()> all{};
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < kCounts.size(); ++i) {
      keepLeast(some[i], scenes[i].callRuntime());
      keepLeast(all[i], randomDraws[i].run());
    }
  }
  std::printf("\n%-14s %24s %32s\n", "live textures", "100 in use, ns", "all in use, policy alone, ns");
  for (size_t i = 0; i < kCounts.size(); ++i) {
    std::printf("%-14u %16.1f (%.2fx) %24.1f (%.2fx)\n", kCounts[i], some[i] * 1e9, some[i] / some[0], all[i] * 1e9,
                all[i] / all[0]);
  }
}

}  // namespace renderscale::bench
