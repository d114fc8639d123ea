#include "bench/driver/interface.hpp"

#include <algorithm>
#include <stdexcept>

#include <spirv_cross.hpp>

namespace renderscale::bench {
namespace {

using spirv_cross::Resource;
using spirv_cross::ShaderResources;
using spirv_cross::SPIRType;

/// Opens up two queries that SPIRV-Cross keeps for its back ends.
class Compiler : public spirv_cross::Compiler {
public:
  using spirv_cross::Compiler::Compiler;
  using spirv_cross::Compiler::evaluate_constant_u32;
  using spirv_cross::Compiler::get_entry_point;
};

Scalar scalarOf(const SPIRType& type) {
  const auto base = type.basetype;
  if (base == SPIRType::Short || base == SPIRType::Int || base == SPIRType::Int64) return Scalar::Int;
  if (base == SPIRType::UShort || base == SPIRType::UInt || base == SPIRType::UInt64) return Scalar::Uint;
  return Scalar::Float;
}

uint32_t elementCount(const Compiler& compiler, const SPIRType& type) {
  constexpr uint32_t kForUnknownLength = 1024;
  uint32_t count = 1;
  for (size_t i = 0; i < type.array.size(); ++i) {
    const uint32_t length = type.array_size_literal[i] ? type.array[i] : compiler.evaluate_constant_u32(type.array[i]);
    count *= length == 0 ? kForUnknownLength : length;
  }
  return count;
}

bool isPartOfCombined(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
         type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

void addDescriptor(const Compiler& compiler, const Resource& resource, VkDescriptorType type, Interface& interface) {
  constexpr uint32_t kMostSets = 32;
  const uint32_t set = compiler.get_decoration(resource.id, spv::DecorationDescriptorSet);
  const uint32_t binding = compiler.get_decoration(resource.id, spv::DecorationBinding);
  if (set >= kMostSets) throw std::runtime_error("too many descriptor sets");
  if (set >= interface.sets.size()) interface.sets.resize(set + 1);

  const VkDescriptorSetLayoutBinding fresh{binding, type, 0, interface.stage};
  VkDescriptorSetLayoutBinding& entry = interface.sets[set].try_emplace(binding, fresh).first->second;
  entry.descriptorCount = std::max(entry.descriptorCount, elementCount(compiler, compiler.get_type(resource.type_id)));
  if (entry.descriptorType == type) return;
  // HLSL compilers put a texture and its sampler at one binding.
  if (!isPartOfCombined(type) || !isPartOfCombined(entry.descriptorType)) {
    throw std::runtime_error("two kinds of descriptor at one binding");
  }
  entry.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

void addDescriptors(const Compiler& compiler, const ShaderResources& resources, Interface& interface) {
  const auto add = [&](const auto& list, VkDescriptorType type) {
    for (const Resource& resource : list) addDescriptor(compiler, resource, type, interface);
  };
  const auto addImages = [&](const auto& list, VkDescriptorType asImage, VkDescriptorType asBuffer) {
    for (const Resource& resource : list) {
      const bool isBuffer = compiler.get_type(resource.type_id).image.dim == spv::DimBuffer;
      addDescriptor(compiler, resource, isBuffer ? asBuffer : asImage, interface);
    }
  };
  add(resources.uniform_buffers, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
  add(resources.storage_buffers, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
  add(resources.separate_samplers, VK_DESCRIPTOR_TYPE_SAMPLER);
  add(resources.subpass_inputs, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT);
  addImages(resources.sampled_images, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
            VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
  addImages(resources.separate_images, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
  addImages(resources.storage_images, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER);
  if (!resources.acceleration_structures.empty()) throw std::runtime_error("ray tracing");
}

/// Splits arrays, structures and matrices into vectors. Returns the location that follows them.
uint32_t flatten(const Compiler& compiler, const SPIRType& type, uint32_t location, uint32_t component,
                 std::vector<Varying>& varyings) {
  const uint32_t vectors = elementCount(compiler, type) * type.columns;
  for (uint32_t i = 0; i < vectors; ++i) {
    if (type.basetype != SPIRType::Struct) {
      varyings.push_back({location, component, scalarOf(type), type.width, type.vecsize});
      location += type.width * type.vecsize > 128 ? 2 : 1;
    }
    for (uint32_t member = 0; member < type.member_types.size(); ++member) {
      if (compiler.has_member_decoration(type.self, member, spv::DecorationLocation)) {
        location = compiler.get_member_decoration(type.self, member, spv::DecorationLocation);
      }
      location = flatten(compiler, compiler.get_type(type.member_types[member]), location,
                         compiler.get_member_decoration(type.self, member, spv::DecorationComponent), varyings);
    }
  }
  return location;
}

void addFragmentParts(const Compiler& compiler, const ShaderResources& resources, Interface& interface) {
  const auto add = [&](const Resource& resource, std::vector<Varying>& varyings) {
    flatten(compiler, compiler.get_type(resource.type_id),
            compiler.get_decoration(resource.id, spv::DecorationLocation),
            compiler.get_decoration(resource.id, spv::DecorationComponent), varyings);
  };
  // Vulkan wants an output even for an input that is never read.
  for (const Resource& input : compiler.get_shader_resources().stage_inputs) add(input, interface.inputs);
  for (const Resource& output : resources.stage_outputs) {
    add(output, interface.outputs);
    interface.dualSource |= compiler.get_decoration(output.id, spv::DecorationIndex) == 1;
  }
  for (const auto& output : resources.builtin_outputs) {
    interface.writesDepthOrStencil |=
        output.builtin == spv::BuiltInFragDepth || output.builtin == spv::BuiltInFragStencilRefEXT;
  }
  interface.multisampled =
      std::ranges::count(compiler.get_declared_capabilities(), spv::CapabilitySampleRateShading) > 0;
  for (const Resource& input : resources.subpass_inputs) {
    const SPIRType& type = compiler.get_type(input.type_id);
    const uint32_t first = compiler.get_decoration(input.id, spv::DecorationInputAttachmentIndex);
    for (uint32_t i = 0; i < elementCount(compiler, type); ++i) {
      interface.inputAttachments[first + i] = scalarOf(compiler.get_type(type.image.type));
    }
    interface.multisampled |= type.image.ms;
  }
}

}  // namespace

Interface reflect(const std::vector<uint32_t>& words) {
  const Compiler compiler(words);
  const ShaderResources resources = compiler.get_shader_resources(compiler.get_active_interface_variables());
  Interface interface;
  interface.entryPoint = compiler.get_entry_point().orig_name;
  if (compiler.get_execution_model() == spv::ExecutionModelFragment) {
    interface.stage = VK_SHADER_STAGE_FRAGMENT_BIT;
    addFragmentParts(compiler, resources, interface);
  }
  addDescriptors(compiler, resources, interface);
  for (const Resource& block : resources.push_constant_buffers) {
    const size_t bytes = compiler.get_declared_struct_size(compiler.get_type(block.base_type_id));
    interface.pushConstantBytes = static_cast<uint32_t>((bytes + 3) / 4 * 4);
  }
  return interface;
}

}  // namespace renderscale::bench
