// The console's API on Vulkan, at any scale. With programs.cpp, this is all that an emulator has to know of scaling.
#pragma once

#include <stdexcept>
#include <vector>

#include <renderscale/vulkan/output_filter.hpp>
#include <renderscale/vulkan/textures.hpp>

#include "host/diagnosis.hpp"
#include "host/programs.hpp"
#include "host/queries.hpp"

namespace renderscale::demo {

/// Its message names the file and the line.
struct BadRules : std::runtime_error {
  using runtime_error::runtime_error;
};

class Emulator : public console::Console {
public:
  /// `rules` is the path of a rule file, or empty.
  Emulator(Gpu& gpu, Shaders shaders, const std::string& rules);
  Emulator(const Emulator&) = delete;
  Emulator& operator=(const Emulator&) = delete;

  /// Records the guest's frame into the GPU's, at most once for each of those.
  void runFrame(Scale scale, const std::function<void()>& guest);
  /// What the guest last showed.
  [[nodiscard]] vulkan::Picture picture() const;
  [[nodiscard]] Diagnosis diagnosis() const;

  console::Texture createTexture(std::string name, console::Size size, console::Format format) override;
  console::Program createProgram(const console::DrawProgram& program) override { return programs_.load(program); }
  console::Program createKernel(console::Spirv code) override { return programs_.loadKernel(code); }
  void upload(console::Texture texture, std::span<const std::byte> texels) override;
  void clearDepth(console::Texture texture) override;
  void bind(console::Program program, const console::Bindings& bindings, std::span<const std::byte> constants) override;
  void draw(uint32_t vertices, uint32_t firstInstance, uint32_t instances) override;
  void dispatch(console::Program kernel, const console::Bindings& bindings, std::span<const std::byte> constants,
                console::Size groups) override;
  void show(console::Texture picture) override;
  std::optional<uint64_t> drawAndCount(uint32_t vertices) override;
  std::span<const float> readBack(console::Texture texture) override;

private:
  struct Texture {
    std::string name;
    TextureId id;
    Owned<VkSampler> sampler;
    bool isFiltered;
  };
  /// What one frame asked of the GPU. The answers are there when its turn comes again.
  struct Questions {
    Queries query;
    std::optional<Resolution> counted;
    MappedBuffer texels;
  };

  [[nodiscard]] PolicyOptions policyOptions();
  [[nodiscard]] const Texture& textureOf(TextureId id) const;
  [[nodiscard]] TextureId idOf(std::optional<console::Texture> texture) const;
  [[nodiscard]] std::array<BoundTexture, 3> texturesOf(const console::Bindings& bindings) const;
  const Decision& prepare(const Program& program, const Pass& pass, std::span<const std::byte> constants);
  VkDescriptorSet writeDescriptors(const Program& program, std::span<const BoundTexture> textures);
  void enterRenderPass(TextureId color, TextureId depth);
  void leaveRenderPass();

  Gpu& gpu_;
  GameRules rules_;
  std::deque<std::string> log_;
  Programs programs_;
  vulkan::Textures scaled_;
  std::vector<Texture> textures_;
  std::vector<MappedBuffer> uploads_;  ///< kept, since the guest makes few

  Resolution target_;  ///< of the last render pass
  bool inRenderPass_ = false;

  TextureId shown_;
  std::array<Questions, Gpu::kQueueLength> questions_;
  size_t turn_ = 0;
  std::optional<uint64_t> count_;
  std::vector<float> texels_;
};

}  // namespace renderscale::demo
