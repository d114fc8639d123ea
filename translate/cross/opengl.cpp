#include "translate/cross/opengl.hpp"

#include <algorithm>
#include <cctype>

#include "translate/common/source_text.hpp"

namespace renderscale::translate {
namespace {

using spirv_cross::CompilerGLSL;

constexpr uint32_t kFirstVersionWithBlocks = 140;

bool canSpellBindings(const CompilerGLSL::Options& options) {
  return options.es ? options.version >= 310 : options.version >= 420 || options.enable_420pack_extension;
}

/// Whether the variable is an input that one stage of a program gets from another, or the matching output.
bool isVarying(const CompilerGLSL& compiler, uint32_t variable) {
  const spv::StorageClass storage = compiler.get_storage_class(variable);
  const spv::ExecutionModel model = compiler.get_execution_model();
  return (storage == spv::StorageClassInput && model != spv::ExecutionModelVertex) ||
         (storage == spv::StorageClassOutput && model != spv::ExecutionModelFragment);
}

/// The first version in which this variable can have a location without an extension. For an older version, SPIRV-Cross
/// would drop the location.
uint32_t firstVersionWithLocation(const CompilerGLSL& compiler, uint32_t variable) {
  const bool es = compiler.get_common_options().es;
  if (compiler.get_storage_class(variable) == spv::StorageClassUniformConstant) return es ? 310 : 430;
  if (isVarying(compiler, variable)) return es ? 310 : 410;
  return es ? 300 : 330;
}

}  // namespace

void restoreAsWritten(CompilerGLSL& compiler, const Words& asWritten) {
  const spirv_cross::Compiler written(asWritten);
  auto options = compiler.get_common_options();
  for (uint32_t id = 1; id < written.get_current_id_bound(); ++id) {
    if (written.has_decoration(id, spv::DecorationLocation) && compiler.has_decoration(id, spv::DecorationLocation)) {
      options.version = std::max(options.version, firstVersionWithLocation(compiler, id));
      options.separate_shader_objects |= isVarying(compiler, id) && !options.es;
    } else {
      compiler.unset_decoration(id, spv::DecorationLocation);
    }
    // glslang writes binding 0 where the source has none. To OpenGL those mean the same, so the 0 can go. Only an
    // atomic counter, which has an offset, must state its binding.
    if (written.get_decoration(id, spv::DecorationBinding) != 0) {
      options.enable_420pack_extension = true;
    } else if (!written.has_decoration(id, spv::DecorationOffset)) {
      compiler.unset_decoration(id, spv::DecorationBinding);
    }
  }
  const spirv_cross::ShaderResources resources = written.get_shader_resources();
  if (!resources.uniform_buffers.empty()) options.version = std::max(options.version, kFirstVersionWithBlocks);
  compiler.set_common_options(options);
}

void keepPixelConventions(CompilerGLSL& compiler) {
  const spirv_cross::Bitset& modes = compiler.get_execution_mode_bitset();
  std::string layout = modes.get(spv::ExecutionModeOriginUpperLeft) ? "origin_upper_left" : "";
  if (modes.get(spv::ExecutionModePixelCenterInteger))
    layout += layout.empty() ? "pixel_center_integer" : ", pixel_center_integer";
  if (layout.empty()) return;
  if (compiler.get_common_options().version < 150) compiler.require_extension("GL_ARB_fragment_coord_conventions");
  compiler.add_header_line("layout(" + layout + ") in vec4 gl_FragCoord;");
}

void keepLegacyBuiltIns(CompilerGLSL& compiler, bool sameVersion) {
  for (const uint32_t id : compiler.get_active_interface_variables()) {
    const std::string name = compiler.get_name(id);
    if (!name.starts_with("gl_") || compiler.has_decoration(id, spv::DecorationBuiltIn)) continue;
    const uint32_t type = compiler.get_type_from_variable(id).self;
    if (compiler.has_decoration(type, spv::DecorationBlock)) continue;
    if (sameVersion || name == "gl_DepthRange") {
      compiler.set_remapped_variable_state(id, true);
      if (compiler.get_name(type).starts_with("gl_")) compiler.set_name(type, compiler.get_name(type).substr(3));
    } else if (name == "gl_FragColor" || name == "gl_FragData") {
      compiler.set_name(id, name.substr(3));
    }
  }
}

void checkOpenGlText(const CompilerGLSL& compiler, const std::string& text) {
  if (contains(text, "_RESERVED_IDENTIFIER_FIXUP_gl_"))
    throw std::runtime_error("the compatibility profile's built-ins can be kept only in their own version, below 150");
  if (!compiler.get_shader_resources().atomic_counters.empty() && !contains(text, "atomic_uint"))
    throw std::runtime_error("this version of SPIRV-Cross can't write atomic counters");
}

std::vector<Descriptor> combineSamplers(CompilerGLSL& compiler, const std::optional<Table>& table) {
  const uint32_t dummy = compiler.build_dummy_sampler_for_combined_images();
  compiler.build_combined_image_samplers();
  const auto& pairs = compiler.get_combined_image_samplers();
  for (const spirv_cross::CombinedImageSampler& pair : pairs) {
    const bool only = std::ranges::count(pairs, pair.image_id, &spirv_cross::CombinedImageSampler::image_id) == 1;
    std::string name = compiler.get_name(pair.image_id);
    if (!only && pair.sampler_id != dummy && !name.empty()) name += '_' + compiler.get_name(pair.sampler_id);
    compiler.set_name(pair.combined_id, name);
    for (const spv::Decoration decoration : {spv::DecorationDescriptorSet, spv::DecorationBinding})
      compiler.set_decoration(pair.combined_id, decoration, compiler.get_decoration(pair.image_id, decoration));
  }

  std::vector<Descriptor> descriptors = descriptorsOf(compiler, table);
  std::erase_if(descriptors, [&](const Descriptor& descriptor) {
    const auto dimension = compiler.get_type(descriptor.typeId).image.dim;
    const bool standsAlone = dimension == spv::DimBuffer || dimension == spv::DimSubpassData;
    return descriptor.kind == Kind::Sampler || (descriptor.kind == Kind::Texture && !standsAlone);
  });
  return descriptors;
}

void mergeSets(CompilerGLSL& compiler, const std::vector<Descriptor>& descriptors) {
  Numbering numbering;
  for (const Descriptor& descriptor : descriptors) {
    if (!descriptor.origin) continue;
    const BindPoint point = openGlBindPoint(compiler, descriptor);
    compiler.set_decoration(descriptor.id, spv::DecorationBinding,
                            numbering.take({point}, 0, descriptor.origin->binding, descriptor.count));
  }
}

void nameTableByStage(CompilerGLSL& compiler, const Descriptor& table) {
  std::string stage(name(stageOf(compiler.get_execution_model()).value()));
  stage[0] = static_cast<char>(std::toupper(stage[0]));
  compiler.set_name(table.typeId, kTableBlock + stage);
  compiler.set_name(table.id, "table" + stage);
}

BindPoint openGlBindPoint(const CompilerGLSL& compiler, const Descriptor& descriptor) {
  switch (descriptor.kind) {
    case Kind::UniformBuffer:
      return compiler.get_common_options().version < kFirstVersionWithBlocks ? BindPoint::Uniform
                                                                             : BindPoint::UniformBlock;
    case Kind::PushConstants: return BindPoint::Uniform;
    case Kind::StorageBuffer: return BindPoint::StorageBlock;
    case Kind::StorageImage: return BindPoint::ImageUnit;
    case Kind::Combined:
    case Kind::Texture:
    case Kind::Sampler: break;
  }
  return BindPoint::TextureUnit;
}

Resource openGlResource(const CompilerGLSL& compiler, const Descriptor& descriptor) {
  const BindPoint point = openGlBindPoint(compiler, descriptor);
  const bool block = point == BindPoint::UniformBlock || point == BindPoint::StorageBlock;
  Resource resource{
      block ? compiler.get_remapped_declared_block_name(descriptor.id) : variableName(compiler, descriptor.id),
      descriptor.origin, point, std::nullopt};
  if (point != BindPoint::Uniform && canSpellBindings(compiler.get_common_options()) &&
      compiler.has_decoration(descriptor.id, spv::DecorationBinding))
    resource.index = compiler.get_decoration(descriptor.id, spv::DecorationBinding);
  return resource;
}

}  // namespace renderscale::translate
