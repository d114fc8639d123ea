// What a pipeline must offer a module, found by reflection, since a lone module comes with no pipeline.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <vulkan/vulkan_core.h>
#include <renderscale/patch.hpp>

namespace renderscale::verify {

enum class Scalar : uint8_t { Float, Int, Uint };

/// A scalar or a vector at one location.
struct Varying {
  /// An output has its name from the module. An input has the expression by which our vertex shader writes it, such as
  /// "v0[1].m2"; see Interface::inputDeclarations.
  std::string name;
  uint32_t location = 0;
  uint32_t component = 0;
  Scalar scalar = Scalar::Float;
  uint32_t bits = 32;
  uint32_t length = 1;
  bool flat = false;
  bool isSecondSource = false;  ///< of dual-source blending

  /// As GL_EXT_shader_explicit_arithmetic_types spells it, such as "f32vec2".
  [[nodiscard]] std::string glslType() const;
};

/// A scalar, a vector or a matrix in a block, with all of its repetitions in arrays.
struct Member {
  std::string name;  ///< the whole path from the block's name on, as in "scene.lights.color"
  Scalar scalar = Scalar::Float;
  uint32_t bits = 32;
  uint32_t rows = 1;
  uint32_t columns = 1;
  bool inUnsizedArray = false;
  std::vector<uint32_t> offsets;  ///< of each number, in bytes, column by column

  [[nodiscard]] bool isArray() const { return offsets.size() > size_t{rows} * columns; }
};

struct Block {
  std::vector<Member> members;
  uint32_t bytes = 0;
};

struct ImageType {
  VkImageViewType view = VK_IMAGE_VIEW_TYPE_2D;
  VkFormat format = VK_FORMAT_UNDEFINED;  ///< the one that the shader declares, if any
  Scalar scalar = Scalar::Float;
  bool multisampled = false;
  uint32_t attachment = 0;  ///< an input attachment's index

  [[nodiscard]] bool is2d() const { return view == VK_IMAGE_VIEW_TYPE_2D || view == VK_IMAGE_VIEW_TYPE_2D_ARRAY; }
};

struct Descriptor {
  std::string name;  ///< "SET:BINDING" if the module gives it no name
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_SAMPLER;
  uint32_t count = 1;
  bool compares = false;  ///< a shadow sampler, or its depth texture
  bool readOnly = true;
  ImageType image{};
  Block block{};

  [[nodiscard]] bool isImage() const;
  [[nodiscard]] bool isSampled() const;
  [[nodiscard]] bool isTexelBuffer() const;
};

/// A set and a binding.
using Place = std::pair<uint32_t, uint32_t>;

/// The resources, inputs and outputs of a module's fragment or compute entry point.
struct Interface {
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  std::string entryPoint;
  std::vector<uint32_t> capabilities;
  std::map<Place, Descriptor> descriptors;  ///< only those that the entry point uses
  Block pushConstants;
  bool hasPointers = false;  ///< to buffers, by their addresses
  std::array<uint32_t, 3> groupSize{1, 1, 1};

  std::vector<Varying> inputs;
  /// GLSL that declares a vertex shader's outputs to match `inputs`. Vulkan demands that they have the very same types.
  std::string inputDeclarations;
  std::vector<Varying> outputs;
  bool writesDepthOrStencil = false;
  bool multisampled = false;

  [[nodiscard]] bool isKernel() const { return stage == VK_SHADER_STAGE_COMPUTE_BIT; }
  /// The bindings of each set, from set 0 to the last that the shader uses.
  [[nodiscard]] std::vector<std::vector<VkDescriptorSetLayoutBinding>> setLayouts() const;
};

/// What a module leaves to its pipeline.
struct OpenChoices {
  std::string entryPoint{};  ///< if empty, the first that is a fragment shader or a kernel
  std::span<const Specialization> specialization{};
  uint32_t unsizedDescriptors = 16;
};

/// HLSL's registers t0, u0 and b0 all become binding 0, which Vulkan doesn't allow. In a module that was compiled from
/// HLSL, this moves all but one resource of each binding to free ones. Returns whether it moved any.
bool separateRegisters(std::vector<uint32_t>& words);

/// Throws Unrunnable if no pipeline could fit the module.
Interface reflect(const std::vector<uint32_t>& words, const OpenChoices& choices = {});

}  // namespace renderscale::verify
