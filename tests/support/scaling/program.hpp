// A guest's shaders, patched and made into a pipeline.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include <renderscale/patch.hpp>
#include <renderscale/vulkan/recorder.hpp>

#include "support/pipelines.hpp"

namespace renderscale::test {

/// GLSL without its version line. Every stage sees the push constant `vec4 value`. A fragment shader also gets
/// `ivec2 p`, its pixel, and the input `vec2 uv` unless it comes with a vertex shader. Textures go in set 0.
struct Source {
  std::string fragment{};
  std::string vertex{};  ///< by default, a triangle over the viewport
  std::string compute{};
  DrawState state{};
  Options options{};
  Build build = Build::Plain;
  bool patched = true;  ///< or else the pipeline gets the original words, which are right only at scale 1
};

class Program {
public:
  Program(const Device& device, vulkan::Context& context, const Source& source);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  [[nodiscard]] std::span<const Report* const> shaders() const { return shaders_; }
  [[nodiscard]] vulkan::PipelineLayout layout() const { return {layout_.get()}; }
  [[nodiscard]] VkDescriptorSetLayout textureLayout() const { return textureLayout_.get(); }
  /// Of set 0, in the order of their numbers.
  [[nodiscard]] std::span<const VkDescriptorSetLayoutBinding> bindings() const { return bindings_; }
  [[nodiscard]] bool writesDepth() const { return writesDepth_; }

  void bind(VkCommandBuffer commands, VkDescriptorSet textures, const std::array<float, 4>& value) const;

private:
  void createLayout(const Device& device, vulkan::Context& context);

  std::vector<Report> reports_;
  std::vector<const Report*> shaders_;
  std::vector<VkDescriptorSetLayoutBinding> bindings_;
  VkPipelineBindPoint point_;
  bool writesDepth_;
  Owned<VkDescriptorSetLayout> textureLayout_;
  Owned<VkDescriptorSetLayout> emptyLayout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
};

struct LibraryError : std::runtime_error {
  explicit LibraryError(vulkan::Status error) : runtime_error(error.message), status(error) {}

  vulkan::Status status;
};

/// Throws the library's error, if there is one.
void must(vulkan::Status status);

template <class T>
T must(vulkan::Expected<T> expected) {
  must(expected.error());
  return *std::move(expected);
}

}  // namespace renderscale::test
