// What a pipeline must offer a module, found by reflection, since a lone module comes with no pipeline.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace renderscale::bench {

enum class Scalar : uint8_t { Float, Int, Uint };

/// A scalar or a vector at one location.
struct Varying {
  uint32_t location = 0;
  uint32_t component = 0;
  Scalar scalar = Scalar::Float;
  uint32_t bits = 32;
  uint32_t length = 1;
};

/// Of a module's first entry point.
struct Interface {
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  std::string entryPoint;
  std::vector<std::map<uint32_t, VkDescriptorSetLayoutBinding>> sets;  ///< each by binding
  uint32_t pushConstantBytes = 0;

  std::vector<Varying> inputs;
  std::vector<Varying> outputs;
  std::map<uint32_t, Scalar> inputAttachments;  ///< by index
  bool dualSource = false;
  bool writesDepthOrStencil = false;
  bool multisampled = false;
};

/// For a kernel or a fragment shader. Throws if no pipeline could fit it.
Interface reflect(const std::vector<uint32_t>& words);

}  // namespace renderscale::bench
