// One draw or dispatch, described as a plain value.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "support/pipelines.hpp"
#include "support/resources.hpp"

namespace renderscale::test {

/// A triangle over the whole target. `layout(location = 0) out vec2 uv` runs from 0 to 1 across it.
const Shader& fullScreenTriangle();

/// One binding, visible to all stages. Several images make an array, which the shader may declare unsized
/// where the device allows that.
struct Descriptor {
  uint32_t set = 0;
  uint32_t binding = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  std::vector<Image> images{};
  Sampler sampler{};
  std::optional<Buffer> buffer{};
};

// The usual descriptors, in set 0.
Descriptor combinedSampler(uint32_t binding, std::vector<Image> images, Sampler sampler);
Descriptor separateImage(uint32_t binding, std::vector<Image> images);
Descriptor separateSampler(uint32_t binding, Sampler sampler);
Descriptor storageImage(uint32_t binding, std::vector<Image> images);
Descriptor uniformBuffer(uint32_t binding, Buffer buffer);
Descriptor storageBuffer(uint32_t binding, Buffer buffer);

/// A dispatch if its shader is a compute shader, and otherwise a draw without vertex buffers.
struct Pass {
  std::vector<Shader> shaders;
  std::vector<Descriptor> descriptors{};
  Bytes pushConstants{};
  /// What a draw renders to, all of it, keeping what it doesn't cover. For a dispatch, only patchPass() reads it.
  std::optional<Image> target{};

  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;  ///< a patch has three vertices
  uint32_t vertices = 3;
  std::array<uint32_t, 3> groups{1, 1, 1};

  [[nodiscard]] bool isDispatch() const { return shaders.at(0).stage == Stage::Compute; }
};

/// A pass made ready to record, any number of times.
class Pipeline {
public:
  Pipeline(const Device& device, Pass pass);

  /// Records no barrier.
  void record(VkCommandBuffer commands) const;

private:
  void createLayout(const Device& device);
  void createSets(const Device& device);

  void draw(VkCommandBuffer commands) const;

  Pass pass_;
  std::vector<Owned<VkDescriptorSetLayout>> setLayouts_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
  Owned<VkPipeline> pipeline_;
};

/// Runs the pass once and waits for it.
void run(Device& device, const Pass& pass);

}  // namespace renderscale::test
