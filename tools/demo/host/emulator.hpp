// The console's API on Vulkan, at any scale. This is all that an emulator has to know of scaling.
#pragma once

#include <vector>

#include <renderscale/patch.hpp>
#include <renderscale/vulkan/output_filter.hpp>
#include <renderscale/vulkan/textures.hpp>

#include "game/console.hpp"
#include "host/queries.hpp"

namespace renderscale::demo {

enum class Shaders : uint8_t {
  Patched,
  Original,  ///< right only at scale 1
};

struct TextureRow {
  std::string name;
  TextureState state;
};

class Emulator : public console::Console {
public:
  Emulator(Gpu& gpu, Shaders shaders);

  /// Records the guest's frame into the GPU's, at most once for each of those.
  void runFrame(Scale scale, const std::function<void()>& guest);
  /// What the guest last showed.
  [[nodiscard]] vulkan::Picture picture() const;
  [[nodiscard]] std::vector<TextureRow> textureRows() const;

  console::Texture createTexture(std::string name, console::Size size, console::Format format) override;
  console::Program createProgram(const console::DrawProgram& program) override;
  console::Program createKernel(console::Spirv code) override;
  void clearDepth(console::Texture texture) override;
  void bind(console::Program program, const console::Bindings& bindings, std::span<const std::byte> constants) override;
  void draw(uint32_t vertices, uint32_t firstInstance, uint32_t instances) override;
  void dispatch(console::Size groups) override;
  void show(console::Texture picture) override;
  std::optional<uint64_t> drawAndCount(uint32_t vertices) override;
  std::span<const float> readBack(console::Texture texture) override;

private:
  struct Texture {
    std::string name;
    TextureId id;
    Owned<VkSampler> sampler;
  };
  struct Program {
    std::vector<Report> reports;
    VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_GRAPHICS;
    bool writesDepth = false;
    Owned<VkDescriptorSetLayout> textures;
    Owned<VkPipelineLayout> layout;
    Owned<VkPipeline> pipeline;
  };
  /// What one frame asked of the GPU. The answers are there when its turn comes again.
  struct Questions {
    Queries query;
    std::optional<Resolution> counted;
    MappedBuffer texels;
  };

  [[nodiscard]] const Texture& find(console::Texture texture) const;
  [[nodiscard]] TextureId idOf(std::optional<console::Texture> texture) const;
  std::vector<uint32_t> load(console::Spirv code, Program& program);
  console::Program add(Program program);
  void createLayoutOf(Program& program);
  VkDescriptorSet describe(const Program& program, const console::Bindings& bindings);
  void enterRenderPass();
  void leaveRenderPass();

  Gpu& gpu_;
  Shaders shaders_;
  Patcher patcher_;
  vulkan::Textures scaled_;
  std::vector<Texture> textures_;
  std::vector<Program> programs_;

  // Of the last bind().
  std::array<Attachment, 2> attachments_{};
  std::vector<const Report*> reports_;
  std::array<BoundTexture, 3> bound_{};
  Pass pass_;
  Decision decision_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  bool inRenderPass_ = false;

  TextureId shown_;
  std::array<Questions, Gpu::kQueueLength> questions_;
  size_t turn_ = 0;
  std::optional<uint64_t> count_;
  std::vector<float> texels_;
};

}  // namespace renderscale::demo
