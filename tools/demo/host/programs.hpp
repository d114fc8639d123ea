// Loads the guest's shaders: patches them, keeps their reports, and makes room for their scale tables in the layout.
#pragma once

#include <deque>
#include <vector>

#include <renderscale/game_rules.hpp>
#include <renderscale/patch.hpp>

#include "game/console.hpp"
#include "host/gpu.hpp"

namespace renderscale::demo {

enum class Shaders : uint8_t {
  Patched,
  Original,  ///< for comparison, and right only at scale 1
};

/// What the guest's shaders may have in set 0: two inputs and an output.
inline constexpr std::array<VkDescriptorSetLayoutBinding, 3> kGuestBindings{
    {{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL},
     {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL},
     {2, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_ALL}}};

struct Program {
  VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_GRAPHICS;
  bool writesDepth = false;
  std::vector<const Report*> reports;  ///< one for each stage
  std::vector<uint64_t> hashes;        ///< likewise
  bool drawsPoints = false;
  Owned<VkDescriptorSetLayout> guestSet;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> pipeline;
};

class Programs {
public:
  Programs(Gpu& gpu, Shaders shaders, const GameRules& rules) : gpu_(gpu), shaders_(shaders), rules_(rules) {}

  console::Program load(console::DrawProgram guest);
  console::Program loadKernel(console::Spirv guest);

  [[nodiscard]] const Program& operator[](console::Program id) const { return programs_.at(static_cast<size_t>(id)); }
  /// The hash of a pass's shader, or else the pass's tag, which is the hash of its last one.
  [[nodiscard]] uint64_t hashOf(const Blame& blame) const;

private:
  /// Adds the shader's report to the program.
  std::vector<uint32_t> patch(console::Spirv code, Program& program);
  void createLayouts(Program& program);
  console::Program add(Program program);

  Gpu& gpu_;
  Shaders shaders_;
  const GameRules& rules_;
  Patcher patcher_;
  std::deque<Report> reports_;  ///< which never move
  std::vector<Program> programs_;
};

}  // namespace renderscale::demo
