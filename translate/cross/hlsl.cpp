#include <algorithm>
#include <cstdlib>

#include "translate/common/instructions.hpp"
#include "translate/common/source_text.hpp"
#include "translate/cross/emit.hpp"
#include "translate/cross/hlsl_signature.hpp"
#include "translate/cross/hlsl_writer.hpp"
#include "translate/hlsl/shader_model.hpp"

namespace renderscale::translate {
namespace {

using spirv_cross::CompilerHLSL;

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

BindPoint registerNamed(char kind) {
  if (kind == 'b') return BindPoint::RegisterB;
  if (kind == 'u') return BindPoint::RegisterU;
  return kind == 's' ? BindPoint::RegisterS : BindPoint::RegisterT;
}

/// Gives each descriptor a register that no other has.
class Registers {
public:
  explicit Registers(CompilerHLSL& compiler)
      : compiler_(compiler), hasSpaces_(compiler.get_hlsl_options().shader_model >= kFirstModelWithSpaces) {}

  /// Gives the descriptor the first free register from `wanted` on, unless it has a register already.
  void assign(const Descriptor& descriptor, Binding wanted) {
    if (!assigned_.insert(descriptor.id).second) return;
    const uint32_t space = hasSpaces_ ? wanted.set : 0;
    const uint32_t index =
        numbering_.take(registersFor(compiler_, descriptor), space, wanted.binding, descriptor.count);
    compiler_.set_decoration(descriptor.id, spv::DecorationDescriptorSet, space);
    compiler_.set_decoration(descriptor.id, spv::DecorationBinding, index);
  }

  /// Gives a register to each descriptor that has none yet, going by its binding. The buffer that stands in for
  /// gl_NumWorkGroups has no binding, and goes after the scale table.
  void assignRest(const std::vector<Descriptor>& descriptors, const std::optional<Table>& table) {
    const Binding spare = table ? Binding{table->set, table->binding} : Binding{};
    for (const Descriptor& descriptor : descriptors)
      assign(descriptor, descriptor.origin.value_or(descriptor.kind == Kind::PushConstants ? Binding{} : spare));
  }

  void reserve(const Register& slot, uint32_t count) {
    if (hasSpaces_ || slot.space == 0) numbering_.reserve(registerNamed(slot.kind), slot.space, slot.index, count);
  }

private:
  CompilerHLSL& compiler_;
  bool hasSpaces_;
  Numbering numbering_;
  std::set<uint32_t> assigned_;
};

/// 6 for "[2][3]". A length that is not a plain number counts as 1.
uint32_t elementsIn(const std::string& lengths) {
  uint32_t count = 1;
  for (size_t at = lengths.find('['); at != std::string::npos; at = lengths.find('[', at + 1))
    count *= std::max(static_cast<uint32_t>(std::strtoul(&lengths[at + 1], nullptr, 10)), 1U);
  return count;
}

/// Numbers the source's resources as Direct3D's compiler does. Stated registers come first, even those of unused
/// resources. Then $Globals, and each used resource in the source's order, takes the lowest free one of its kind.
/// Returns dummy declarations for the unused cbuffers. Without them, Direct3D would give $Globals one of their
/// registers.
std::string assignAsDirect3d(Registers& registers, const SourceHlslWriter& compiler, const Declarations& source,
                             const std::vector<Descriptor>& descriptors) {
  std::map<const Declaration*, const Descriptor*> used;
  for (const Descriptor& descriptor : descriptors) used[compiler.declarationOf(descriptor.id)] = &descriptor;
  for (const Declaration& resource : source.globals)
    if (resource.slot && used.contains(&resource))
      registers.assign(*used[&resource], {resource.slot->space, resource.slot->index});

  const auto globals =
      std::ranges::find_if(descriptors, [&](const Descriptor& it) { return compiler.isGlobals(it.id); });
  std::string placeholders;
  for (const Declaration& resource : source.globals) {
    if (!resource.slot || used.contains(&resource)) continue;
    // Direct3D ignores a sampler's register of another kind, as in `sampler2D old : register(t0)`.
    if (upperCase(resource.type).starts_with("SAMPLER") && resource.slot->kind != 's') continue;
    registers.reserve(*resource.slot, elementsIn(resource.lengths));
    if (globals != descriptors.end() && resource.slot->kind == 'b' && resource.slot->space == 0)
      placeholders += "cbuffer " + cIdentifier(resource.name) + " : register(b" + std::to_string(resource.slot->index) +
                      ") { float4 " + cIdentifier(resource.name) + "_unused; };\n\n";
  }
  if (globals != descriptors.end()) registers.assign(*globals, {});

  // A pixel shader's render targets take the first u registers.
  uint32_t targets = 0;
  if (compiler.get_execution_model() == spv::ExecutionModelFragment) {
    for (const spirv_cross::Resource& output : compiler.get_shader_resources().stage_outputs)
      targets = std::max(targets, compiler.get_decoration(output.id, spv::DecorationLocation) + 1);
  }
  for (const Declaration& resource : source.globals) {
    if (used.contains(&resource) && !contains(resource.modifiers, "binding"))
      registers.assign(*used[&resource], {0, resource.type.starts_with("RW") ? targets : 0});
  }
  return placeholders;
}

Target describeHlsl(const CompilerHLSL& compiler, const std::string& entryPoint,
                    const std::vector<Descriptor>& descriptors) {
  Target target{Language::Hlsl, compiler.get_hlsl_options().shader_model, entryPoint};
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
  return target;
}

/// SPIRV-Cross calls every varying TEXCOORD<location>, but Direct3D matches stages by their semantics. A module from
/// DXC may record the source's semantics, and this puts them back.
std::string withRecordedSemantics(const CompilerHLSL& compiler, std::string text) {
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

/// Each input and output with glslang's name for it, which SPIRV-Cross is about to replace.
std::map<uint32_t, StageMember> stageMembersOf(const CompilerHLSL& compiler) {
  std::map<uint32_t, StageMember> members;
  for (const uint32_t id :
       compiler.get_entry_point(compiler.get_entry_points_and_stages()[0].name, compiler.get_execution_model())
           .interface_variables) {
    const spv::StorageClass storage = compiler.get_storage_class(id);
    if (storage != spv::StorageClassInput && storage != spv::StorageClassOutput) continue;
    const bool isInput = storage == spv::StorageClassInput;
    const bool isAttribute = isInput && compiler.get_execution_model() == spv::ExecutionModelVertex;
    const uint32_t rows = compiler.get_type_from_variable(id).columns;
    members[id] = {{}, compiler.get_name(id), isInput, isAttribute && rows > 1 ? rows : 0};
  }
  return members;
}

std::string prepareHlsl(HlslWriter& compiler, const TranslateOptions& conversion) {
  const auto entry = selectEntryPoint(compiler, conversion.input);
  auto options = compiler.get_hlsl_options();
  options.shader_model = conversion.output.shaderModel;
  options.use_entry_point_name = true;
  options.point_size_compat = true;  // Direct3D has only points of one pixel
  options.point_coord_compat = true;
  options.enable_16bit_types = options.shader_model >= 62;
  compiler.set_hlsl_options(options);
  compiler.remap_num_workgroups_builtin();
  return cIdentifier(entry.name);
}

std::vector<Descriptor> cbuffersAmong(std::vector<Descriptor> descriptors) {
  std::erase_if(descriptors, std::not_fn(isCbuffer));
  return descriptors;
}

Source hlslFromModule(const Module& module, const TranslateOptions& conversion) {
  HlslWriter compiler(parseModule(module.words));
  const std::string entryPoint = prepareHlsl(compiler, conversion);
  const std::vector<Descriptor> descriptors = descriptorsOf(compiler, module.table);
  const BareBlocks bare(compiler, cbuffersAmong(descriptors), '_');
  nameInstances(compiler);
  Registers(compiler).assignRest(descriptors, module.table);
  const std::string text = withRecordedSemantics(compiler, bare.restore(compiler.text()));
  return {text, describeHlsl(compiler, entryPoint, descriptors)};
}

Source hlslFromHlsl(const Module& module, const TranslateOptions& conversion, Wanted wanted) {
  const Declarations& source = *module.declarations;
  // SPIRV-Cross writes % only for SMod. For SRem it divides, which differs from % where the divisor is 0.
  Words words(module.words.begin(), module.words.begin() + kHeaderWords);
  forEachInstruction(module.words, [&](spv::Op opcode, Operands operands) {
    append(words, opcode == spv::OpSRem ? spv::OpSMod : opcode, operands);
  });
  SourceHlslWriter compiler(parseModule(words), source);
  const std::string entryPoint = prepareHlsl(compiler, conversion);
  std::map<uint32_t, StageMember> members = stageMembersOf(compiler);
  std::vector<Descriptor> descriptors = descriptorsOf(compiler, module.table);
  compiler.dropSecondNames(descriptors);
  Registers registers(compiler);
  const std::string placeholders = assignAsDirect3d(registers, compiler, source, descriptors);
  registers.assignRest(descriptors, module.table);
  compiler.nameBuffers(descriptors);
  Source result{{}, describeHlsl(compiler, entryPoint, descriptors)};
  if (wanted == Wanted::OnlyTarget) return result;

  compiler.restoreResources(descriptors);
  std::vector<Descriptor> blocks = descriptors;
  std::erase_if(blocks, [](const Descriptor& descriptor) { return !descriptor.isBlock(); });
  const BareBlocks bare(compiler, blocks, '.');
  nameInstances(compiler);
  result.text = placeholders + compiler.withAttributes(compiler.withStructuredBuffers(bare.restore(compiler.text())));
  result.target = describeHlsl(compiler, entryPoint, descriptors);
  // A kernel has no signature, and the patch may add inputs to it.
  if (compiler.get_execution_model() == spv::ExecutionModelGLCompute) return result;

  std::vector<StageMember> named;
  for (auto& [id, member] : members) {
    member.name = compiler.stageName(id);
    named.push_back(member);
  }
  auto [text, addedPosition] = withOriginalSignature(result.text, source, named);
  result.text = std::move(text);
  if (addedPosition)
    result.warning = "the patch adds SV_Position after the other inputs; the stage before must write it in that place";
  return result;
}

}  // namespace

Source emitHlsl(const Module& module, const TranslateOptions& conversion, Wanted wanted) {
  Source source = module.declarations ? hlslFromHlsl(module, conversion, wanted) : hlslFromModule(module, conversion);
  const ModelNeed need = modelNeededBy(source.text);
  if (need.model > conversion.output.shaderModel)
    throw std::runtime_error(need.cause + " needs shader model " + std::to_string(need.model / 10) + '.' +
                             std::to_string(need.model % 10) + "; pass that with --shader-model");
  return source;
}

}  // namespace renderscale::translate
