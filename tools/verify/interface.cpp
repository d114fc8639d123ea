#include "tools/verify/interface.hpp"

#include <algorithm>
#include <set>

#include <spirv_cross.hpp>

#include "tools/verify/obstacle.hpp"

namespace renderscale::verify {
namespace {

using spirv_cross::Resource;
using spirv_cross::ShaderResources;
using spirv_cross::SPIRType;

constexpr uint32_t kMostSets = 32;
constexpr uint32_t kMostLocations = 128;
constexpr uint32_t kMostBlockBytes = 16 << 20;
/// How many bytes we make up for a storage buffer's array of unknown length.
constexpr uint32_t kUnsizedArrayBytes = 64 << 10;

/// In the order of SPIR-V's Image Format.
// clang-format off
constexpr std::array kDeclaredFormats{
    VK_FORMAT_UNDEFINED, VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R32_SFLOAT,
    VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SNORM, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R16G16_SFLOAT,
    VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_R16_SFLOAT, VK_FORMAT_R16G16B16A16_UNORM,
    VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R16_UNORM,
    VK_FORMAT_R8_UNORM, VK_FORMAT_R16G16B16A16_SNORM, VK_FORMAT_R16G16_SNORM, VK_FORMAT_R8G8_SNORM, VK_FORMAT_R16_SNORM,
    VK_FORMAT_R8_SNORM, VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R16G16B16A16_SINT, VK_FORMAT_R8G8B8A8_SINT,
    VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R16G16_SINT, VK_FORMAT_R8G8_SINT, VK_FORMAT_R16_SINT,
    VK_FORMAT_R8_SINT, VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R16G16B16A16_UINT, VK_FORMAT_R8G8B8A8_UINT,
    VK_FORMAT_R32_UINT, VK_FORMAT_A2B10G10R10_UINT_PACK32, VK_FORMAT_R32G32_UINT, VK_FORMAT_R16G16_UINT,
    VK_FORMAT_R8G8_UINT, VK_FORMAT_R16_UINT, VK_FORMAT_R8_UINT, VK_FORMAT_R64_UINT, VK_FORMAT_R64_SINT};
// clang-format on

Scalar scalarOf(const SPIRType& type) {
  const auto is = [&](auto... bases) { return ((type.basetype == bases) || ...); };
  if (is(SPIRType::SByte, SPIRType::Short, SPIRType::Int, SPIRType::Int64)) return Scalar::Int;
  return is(SPIRType::UByte, SPIRType::UShort, SPIRType::UInt, SPIRType::UInt64) ? Scalar::Uint : Scalar::Float;
}

VkImageViewType viewOf(const SPIRType::ImageType& image) {
  if (image.dim == spv::Dim1D) return image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  if (image.dim == spv::DimCube) return image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  if (image.dim == spv::Dim3D) return VK_IMAGE_VIEW_TYPE_3D;
  return image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

bool isPartOfCombined(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
         type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

/// Variables may share a binding: a texture and its sampler, several shapes of a texture, or views of a buffer.
void merge(Descriptor& known, Descriptor other) {
  if (known.type != other.type && !(isPartOfCombined(known.type) && isPartOfCombined(other.type)))
    throw Unrunnable("it has two kinds of descriptor at one binding");
  if (other.isImage() && (!known.isImage() || (other.image.is2d() && !known.image.is2d()))) std::swap(known, other);
  if (known.type != other.type) known.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  known.count = std::max(known.count, other.count);
  known.readOnly &= other.readOnly;
  known.block.bytes = std::max(known.block.bytes, other.block.bytes);
  known.block.members.insert(known.block.members.end(), other.block.members.begin(), other.block.members.end());
}

/// Finds a module's Interface. It derives from SPIRV-Cross's compiler, because it needs some protected queries.
class Reflector : spirv_cross::Compiler {
public:
  Reflector(const std::vector<uint32_t>& words, const OpenChoices& choices) : Compiler(words), choices_(choices) {}

  Interface run() {
    pickEntryPoint();
    specialize();
    analyze_image_and_sampler_usage();
    const ShaderResources resources = get_shader_resources(get_active_interface_variables());
    found_.capabilities.assign(get_declared_capabilities().begin(), get_declared_capabilities().end());
    ir.for_each_typed_id<SPIRType>([&](uint32_t, const SPIRType& type) {
      found_.hasPointers |= type.pointer && type.storage == spv::StorageClassPhysicalStorageBuffer;
    });
    addDescriptors(resources);
    for (const Resource& block : resources.push_constant_buffers) found_.pushConstants = blockOf(block, "push");
    found_.isKernel() ? addGroupSize() : addFragmentParts(resources);
    return std::move(found_);
  }

private:
  void pickEntryPoint() {
    for (const spirv_cross::EntryPoint& entry : get_entry_points_and_stages()) {
      const bool isFragment = entry.execution_model == spv::ExecutionModelFragment;
      if (!isFragment && entry.execution_model != spv::ExecutionModelGLCompute) continue;
      if (!choices_.entryPoint.empty() && entry.name != choices_.entryPoint) continue;
      set_entry_point(entry.name, entry.execution_model);
      found_.entryPoint = entry.name;
      if (isFragment) found_.stage = VK_SHADER_STAGE_FRAGMENT_BIT;
      return;
    }
    throw Unrunnable("only fragment and compute shaders are run", Obstacle::OtherStage);
  }

  void specialize() {
    for (const auto& constant : get_specialization_constants()) {
      const auto given = std::ranges::find(choices_.specialization, constant.constant_id, &Specialization::id);
      if (given != choices_.specialization.end()) get_constant(constant.id).m.c[0].r[0].u32 = given->value;
    }
  }

  /// The length of one of an array's dimensions, or 0 if that is unknown.
  [[nodiscard]] uint32_t lengthOf(const SPIRType& type, size_t dimension) const {
    return type.array_size_literal[dimension] ? type.array[dimension] : evaluate_constant_u32(type.array[dimension]);
  }

  [[nodiscard]] uint32_t elementCount(const SPIRType& type) const {
    uint32_t count = 1;
    for (size_t i = 0; i < type.array.size(); ++i)
      count *= lengthOf(type, i) == 0 ? choices_.unsizedDescriptors : lengthOf(type, i);
    return count;
  }

  /// Where a walk through a block has got to.
  struct Path {
    std::string name;
    uint64_t offset = 0;
    uint32_t matrixStride = 0;
    bool rowMajor = false;
    bool inUnsizedArray = false;
  };

  void addMembers(uint32_t typeId, Path path, Block& block) const {
    const SPIRType& type = get_type(typeId);
    if (path.offset > kMostBlockBytes) throw Unrunnable("one of its buffers is too large to make up");
    if (type.pointer) return;
    if (!type.array.empty()) {
      const uint32_t stride = std::max(1U, get_decoration(typeId, spv::DecorationArrayStride));
      uint32_t length = lengthOf(type, type.array.size() - 1);
      path.inUnsizedArray |= length == 0;
      if (length == 0) length = std::max(1U, kUnsizedArrayBytes / stride);
      for (uint32_t i = 0; i < length; ++i, path.offset += stride) addMembers(type.parent_type, path, block);
      return;
    }
    if (type.basetype != SPIRType::Struct) return addNumbers(type, path, block);
    for (uint32_t i = 0; i < type.member_types.size(); ++i) {
      const std::string& name = get_member_name(type.self, i);
      addMembers(type.member_types[i],
                 {path.name + '.' + (name.empty() ? std::to_string(i) : name),
                  path.offset + get_member_decoration(type.self, i, spv::DecorationOffset),
                  get_member_decoration(type.self, i, spv::DecorationMatrixStride),
                  has_member_decoration(type.self, i, spv::DecorationRowMajor), path.inUnsizedArray},
                 block);
    }
  }

  static void addNumbers(const SPIRType& type, const Path& path, Block& block) {
    auto member = std::ranges::find(block.members, path.name, &Member::name);
    if (member == block.members.end()) {
      member = block.members.insert(
          member, {path.name, scalarOf(type), type.width, type.vecsize, type.columns, path.inUnsizedArray, {}});
    }
    const uint32_t bytes = type.width / 8;
    for (uint32_t column = 0; column < type.columns; ++column) {
      for (uint32_t row = 0; row < type.vecsize; ++row) {
        const auto [major, minor] = path.rowMajor && type.columns > 1 ? std::pair(row, column) : std::pair(column, row);
        const uint64_t offset = path.offset + uint64_t{major} * path.matrixStride + uint64_t{minor} * bytes;
        if (offset > kMostBlockBytes) throw Unrunnable("one of its buffers is too large to make up");
        member->offsets.push_back(static_cast<uint32_t>(offset));
        block.bytes = std::max(block.bytes, (member->offsets.back() + bytes + 3) / 4 * 4);
      }
    }
  }

  [[nodiscard]] std::string nameOf(const Resource& resource, const std::string& fallback) const {
    for (const uint32_t id : {uint32_t{resource.id}, uint32_t{resource.base_type_id}})
      if (!get_name(id).empty()) return get_name(id);
    return fallback;
  }

  [[nodiscard]] Block blockOf(const Resource& resource, const std::string& fallbackName) const {
    Block block;
    addMembers(resource.base_type_id, {nameOf(resource, fallbackName)}, block);
    return block;
  }

  void addDescriptor(const Resource& resource, VkDescriptorType kind) {
    const SPIRType& type = get_type(resource.type_id);
    const Place place{get_decoration(resource.id, spv::DecorationDescriptorSet),
                      get_decoration(resource.id, spv::DecorationBinding)};
    if (place.first >= kMostSets) throw Unrunnable("it uses too many descriptor sets");
    Descriptor descriptor{.name = nameOf(resource, std::to_string(place.first) + ':' + std::to_string(place.second)),
                          .type = kind,
                          .count = elementCount(type),
                          .compares = comparison_ids.contains(resource.id)};
    if (type.basetype == SPIRType::Struct) {
      descriptor.block = blockOf(resource, descriptor.name);
      descriptor.readOnly = kind == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
                            get_buffer_block_flags(resource.id).get(spv::DecorationNonWritable);
    } else if (type.basetype != SPIRType::Sampler) {
      const auto format = static_cast<size_t>(type.image.format);
      descriptor.image = {viewOf(type.image),
                          format < kDeclaredFormats.size() ? kDeclaredFormats[format] : VK_FORMAT_UNDEFINED,
                          scalarOf(get_type(type.image.type)), type.image.ms,
                          get_decoration(resource.id, spv::DecorationInputAttachmentIndex)};
      descriptor.readOnly = type.image.sampled != 2 || type.image.dim == spv::DimSubpassData ||
                            has_decoration(resource.id, spv::DecorationNonWritable);
      found_.multisampled |= type.image.ms && type.image.dim == spv::DimSubpassData;
    }
    const auto [known, isNew] = found_.descriptors.try_emplace(place, descriptor);
    if (!isNew) merge(known->second, std::move(descriptor));
  }

  void addDescriptors(const ShaderResources& resources) {
    const auto add = [&](const auto& list, VkDescriptorType type) {
      for (const Resource& resource : list) addDescriptor(resource, type);
    };
    const auto addImages = [&](const auto& list, VkDescriptorType asImage, VkDescriptorType asBuffer) {
      for (const Resource& resource : list)
        addDescriptor(resource, get_type(resource.type_id).image.dim == spv::DimBuffer ? asBuffer : asImage);
    };
    add(resources.uniform_buffers, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    add(resources.storage_buffers, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    add(resources.separate_samplers, VK_DESCRIPTOR_TYPE_SAMPLER);
    add(resources.subpass_inputs, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT);
    addImages(resources.sampled_images, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
              VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
    addImages(resources.separate_images, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
    addImages(resources.storage_images, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER);
    if (!resources.acceleration_structures.empty()) throw Unrunnable("it traces rays");
    if (!resources.atomic_counters.empty() || get_execution_mode_bitset().get(spv::ExecutionModeOriginLowerLeft))
      throw Unrunnable("it is written for OpenGL");
  }

  void addGroupSize() {
    std::array<spirv_cross::SpecializationConstant, 3> constants{};
    const uint32_t builtIn = get_work_group_size_specialization_constants(constants[0], constants[1], constants[2]);
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const uint32_t size = constants[axis].id != 0 ? evaluate_constant_u32(constants[axis].id)
                            : builtIn != 0          ? get_constant(builtIn).scalar(0, axis)
                                                    : get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
      found_.groupSize[axis] = std::max(1U, size);
    }
  }

  [[nodiscard]] bool isBlock(const SPIRType& type) const { return has_decoration(type.self, spv::DecorationBlock); }

  /// Splits arrays, structures and matrices into vectors. Returns the location that follows them.
  uint32_t flatten(const SPIRType& type, Varying at, std::vector<Varying>& varyings) const {
    if (at.location >= kMostLocations) throw Unrunnable("it has too many inputs or outputs");
    const std::string name = at.name;
    if (!type.array.empty() || type.columns > 1) {
      const uint32_t length = type.array.empty() ? type.columns : lengthOf(type, type.array.size() - 1);
      for (uint32_t i = 0; i < length; ++i) {
        at.name = name + '[' + std::to_string(i) + ']';
        at.location = flatten(get_type(type.parent_type), at, varyings);
      }
      return at.location;
    }
    for (uint32_t i = 0; i < type.member_types.size(); ++i) {
      Varying member = at;
      member.name = name + ".m" + std::to_string(i);
      if (has_member_decoration(type.self, i, spv::DecorationLocation))
        member.location = get_member_decoration(type.self, i, spv::DecorationLocation);
      member.component = get_member_decoration(type.self, i, spv::DecorationComponent);
      member.flat |= has_member_decoration(type.self, i, spv::DecorationFlat);
      at.location = flatten(get_type(type.member_types[i]), member, varyings);
    }
    if (type.basetype == SPIRType::Struct) return at.location;
    varyings.push_back(
        {name, at.location, at.component, scalarOf(type), type.width, type.vecsize, at.flat, at.isSecondSource});
    return at.location + (type.width * type.vecsize > 128 ? 2 : 1);
  }

  static std::string layoutOf(uint32_t location, uint32_t component) {
    return "layout(location = " + std::to_string(location) +
           (component == 0 ? "" : ", component = " + std::to_string(component)) + ") ";
  }

  /// A GLSL declaration such as "f32vec2 name[3];". The structures that it needs are added to inputDeclarations first.
  std::string declaration(const SPIRType& type, const std::string& name) {
    std::string text = Varying{{}, 0, 0, scalarOf(type), type.width, type.vecsize}.glslType();
    if (type.columns > 1)
      text =
          'f' + std::to_string(type.width) + "mat" + std::to_string(type.columns) + 'x' + std::to_string(type.vecsize);
    if (type.basetype == SPIRType::Struct) {
      std::string members;
      for (uint32_t i = 0; i < type.member_types.size(); ++i) {
        if (isBlock(type) && has_member_decoration(type.self, i, spv::DecorationLocation)) {
          members += layoutOf(get_member_decoration(type.self, i, spv::DecorationLocation),
                              get_member_decoration(type.self, i, spv::DecorationComponent));
        }
        members += declaration(get_type(type.member_types[i]), 'm' + std::to_string(i));
      }
      text = 'T' + std::to_string(structures_++);
      if (isBlock(type)) {
        text += " {\n" + members + '}';
      } else {
        found_.inputDeclarations += "struct " + text + " {\n" + members + "};\n";
      }
    }
    text += ' ' + name;
    for (size_t i = type.array.size(); i-- > 0;) text += '[' + std::to_string(lengthOf(type, i)) + ']';
    return text + ";\n";
  }

  void addFragmentParts(const ShaderResources& resources) {
    const auto add = [&](const Resource& resource, const std::string& name, std::vector<Varying>& varyings) {
      const Varying whole{.name = name,
                          .location = get_decoration(resource.id, spv::DecorationLocation),
                          .component = get_decoration(resource.id, spv::DecorationComponent),
                          .flat = has_decoration(resource.id, spv::DecorationFlat),
                          .isSecondSource = get_decoration(resource.id, spv::DecorationIndex) == 1};
      flatten(get_pointee_type(resource.type_id), whole, varyings);
      return layoutOf(whole.location, whole.component);
    };
    // Vulkan wants the vertex shader to have an output for each input, even for one that is never read.
    for (const Resource& input : get_shader_resources().stage_inputs) {
      const std::string name = 'v' + std::to_string(found_.inputs.size());
      const std::string line =
          add(input, name, found_.inputs) + "out " + declaration(get_pointee_type(input.type_id), name);
      found_.inputDeclarations += line;
    }
    for (const Resource& output : resources.stage_outputs) add(output, get_name(output.id), found_.outputs);
    for (const auto& output : resources.builtin_outputs) {
      found_.writesDepthOrStencil |=
          output.builtin == spv::BuiltInFragDepth || output.builtin == spv::BuiltInFragStencilRefEXT;
    }
    found_.multisampled |= std::ranges::count(found_.capabilities, spv::CapabilitySampleRateShading) > 0;
  }

  const OpenChoices& choices_;
  Interface found_;
  uint32_t structures_ = 0;
};

}  // namespace

std::string Varying::glslType() const {
  constexpr std::array kScalars{"float", "int", "uint"};
  const std::string kind = kScalars.at(static_cast<size_t>(scalar));
  return length == 1 ? kind + std::to_string(bits) + "_t"
                     : kind[0] + std::to_string(bits) + "vec" + std::to_string(length);
}

bool Descriptor::isImage() const {
  return isSampled() || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}

bool Descriptor::isSampled() const {
  return type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

bool Descriptor::isTexelBuffer() const {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

std::vector<std::vector<VkDescriptorSetLayoutBinding>> Interface::setLayouts() const {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  for (const auto& [place, descriptor] : descriptors) {
    sets.resize(place.first + 1);
    sets.back().push_back({place.second, descriptor.type, descriptor.count, stage, nullptr});
  }
  return sets;
}

bool separateRegisters(std::vector<uint32_t>& words) try {
  struct Reader : spirv_cross::Compiler {
    using Compiler::Compiler;
    [[nodiscard]] bool isHlsl() const { return ir.source.hlsl; }
  } const module(words);
  if (!module.isHlsl()) return false;
  const spirv_cross::ShaderResources all = module.get_shader_resources();
  std::set<Place> taken;
  std::vector<std::pair<uint32_t, uint32_t>> clashes;  // a set, and the word that holds the binding
  // Textures come first, so that they keep the numbers by which flags name them.
  for (const auto* kind : {&all.sampled_images, &all.separate_images, &all.storage_images, &all.uniform_buffers,
                           &all.storage_buffers, &all.separate_samplers}) {
    for (const Resource& resource : *kind) {
      const uint32_t set = module.get_decoration(resource.id, spv::DecorationDescriptorSet);
      uint32_t at = 0;
      if (module.get_binary_offset_for_decoration(resource.id, spv::DecorationBinding, at) &&
          !taken.emplace(set, words[at]).second)
        clashes.emplace_back(set, at);
    }
  }
  for (const auto& [set, at] : clashes) {
    while (!taken.emplace(set, words[at]).second) ++words[at];
  }
  return !clashes.empty();
} catch (const spirv_cross::CompilerError&) {
  return false;  // reflect() says why
}

Interface reflect(const std::vector<uint32_t>& words, const OpenChoices& choices) try {
  return Reflector(words, choices).run();
} catch (const spirv_cross::CompilerError& error) {
  throw Unrunnable(std::string("its interface can't be read: ") + error.what());
}

}  // namespace renderscale::verify
