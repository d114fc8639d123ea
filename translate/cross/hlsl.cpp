#include <spirv_hlsl.hpp>

#include "translate/common/source_text.hpp"
#include "translate/cross/bare_blocks.hpp"
#include "translate/cross/emit.hpp"

namespace renderscale::translate {
namespace {

using spirv_cross::CompilerHLSL;

constexpr uint32_t kFirstModelWithSpaces = 51;

bool isCbuffer(const Descriptor& descriptor) {
  return descriptor.isBlock() && descriptor.kind != Kind::StorageBuffer && descriptor.count == 1;
}

std::vector<BindPoint> registersFor(const CompilerHLSL& compiler, const Descriptor& descriptor) {
  switch (descriptor.kind) {
    case Kind::UniformBuffer:
    case Kind::PushConstants: return {BindPoint::RegisterB};
    case Kind::StorageBuffer: {
      const bool readOnly = compiler.get_buffer_block_flags(descriptor.id).get(spv::DecorationNonWritable);
      return {readOnly ? BindPoint::RegisterT : BindPoint::RegisterU};
    }
    case Kind::Combined:
      if (compiler.get_type(descriptor.typeId).image.dim == spv::DimBuffer) return {BindPoint::RegisterT};
      return {BindPoint::RegisterT, BindPoint::RegisterS};
    case Kind::Texture: return {BindPoint::RegisterT};
    case Kind::StorageImage: return {BindPoint::RegisterU};
    case Kind::Sampler: return {BindPoint::RegisterS};
  }
  return {};
}

/// The buffer that stands in for gl_NumWorkGroups goes at `spare`, or after it.
void assignRegisters(CompilerHLSL& compiler, const std::vector<Descriptor>& descriptors, bool hasSpaces,
                     Binding spare) {
  Numbering numbering;
  for (const Descriptor& descriptor : descriptors) {
    const Binding wanted = descriptor.origin.value_or(descriptor.kind == Kind::PushConstants ? Binding{} : spare);
    const uint32_t space = hasSpaces ? wanted.set : 0;
    const uint32_t index = numbering.take(registersFor(compiler, descriptor), space, wanted.binding, descriptor.count);
    compiler.set_decoration(descriptor.id, spv::DecorationDescriptorSet, space);
    compiler.set_decoration(descriptor.id, spv::DecorationBinding, index);
  }
}

void addResources(Target& target, const CompilerHLSL& compiler, const std::vector<Descriptor>& descriptors) {
  for (const Descriptor& descriptor : descriptors) {
    const std::string name = isCbuffer(descriptor) ? compiler.get_remapped_declared_block_name(descriptor.id)
                                                   : variableName(compiler, descriptor.id);
    for (const BindPoint point : registersFor(compiler, descriptor)) {
      const bool addedSampler = descriptor.kind == Kind::Combined && point == BindPoint::RegisterS;
      addResource(target, descriptor,
                  {addedSampler ? '_' + name + "_sampler" : name, descriptor.origin, point,
                   compiler.get_decoration(descriptor.id, spv::DecorationBinding),
                   compiler.get_decoration(descriptor.id, spv::DecorationDescriptorSet)});
    }
  }
}

/// SPIRV-Cross calls every varying TEXCOORD<location>, but Direct3D matches stages by the source's semantics.
std::string withOriginalSemantics(const CompilerHLSL& compiler, std::string text) {
  const spirv_cross::ShaderResources resources = compiler.get_shader_resources();
  for (const auto* variables : {&resources.stage_inputs, &resources.stage_outputs}) {
    for (const spirv_cross::Resource& variable : *variables) {
      const std::string& semantic = compiler.get_decoration_string(variable.id, spv::DecorationHlslSemanticGOOGLE);
      if (semantic.empty()) continue;
      const auto& lengths = compiler.get_type(variable.type_id).array;
      const std::string member =
          ' ' + variable.name + (lengths.empty() ? "" : '[' + std::to_string(lengths[0]) + ']') + " : ";
      const uint32_t location = compiler.get_decoration(variable.id, spv::DecorationLocation);
      text =
          replaceAll(text, member + "TEXCOORD" + std::to_string(location) + ';', member + cIdentifier(semantic) + ';');
    }
  }
  return text;
}

}  // namespace

Source emitHlsl(const Module& module, const TranslateOptions& conversion) {
  CompilerHLSL compiler(parseModule(module.words));
  const auto entry = selectEntryPoint(compiler, conversion.input);
  auto options = compiler.get_hlsl_options();
  options.shader_model = conversion.output.shaderModel;
  options.use_entry_point_name = true;
  options.point_size_compat = true;  // Direct3D has only points of one pixel
  options.point_coord_compat = true;
  options.enable_16bit_types = options.shader_model >= 62;
  compiler.set_hlsl_options(options);
  compiler.remap_num_workgroups_builtin();

  const std::vector<Descriptor> descriptors = descriptorsOf(compiler, module.table);
  std::vector<Descriptor> cbuffers = descriptors;
  std::erase_if(cbuffers, std::not_fn(isCbuffer));
  const BareBlocks bare(compiler, cbuffers);
  nameInstances(compiler);
  assignRegisters(compiler, descriptors, options.shader_model >= kFirstModelWithSpaces,
                  module.table ? Binding{module.table->set, module.table->binding} : Binding{});

  const std::string text = bare.restore(compileText(compiler), '_');
  Target target{Language::Hlsl, options.shader_model, cIdentifier(entry.name)};
  addResources(target, compiler, descriptors);
  return {withOriginalSemantics(compiler, text), target};
}

}  // namespace renderscale::translate
