#include "translate/cross/hlsl_writer.hpp"

#include <algorithm>
#include <set>

#include "translate/common/instructions.hpp"
#include "translate/common/source_text.hpp"
#include "translate/hlsl/calls.hpp"
#include "translate/hlsl/shader_model.hpp"

namespace renderscale::translate {
namespace {

using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

/// Stands in for the name of the array that a structured buffer is in SPIR-V.
constexpr const char* kElements = "renderscaleElements";

constexpr uint32_t kFirstModelWithComputedOffsets = 67;

/// The built-ins that SPIRV-Cross can write. It refuses the others without naming them.
constexpr std::array kHlslInputs{spv::BuiltInFragCoord,
                                 spv::BuiltInVertexId,
                                 spv::BuiltInVertexIndex,
                                 spv::BuiltInPrimitiveId,
                                 spv::BuiltInInstanceId,
                                 spv::BuiltInInstanceIndex,
                                 spv::BuiltInSampleId,
                                 spv::BuiltInSampleMask,
                                 spv::BuiltInGlobalInvocationId,
                                 spv::BuiltInLocalInvocationId,
                                 spv::BuiltInLocalInvocationIndex,
                                 spv::BuiltInWorkgroupId,
                                 spv::BuiltInFrontFacing,
                                 spv::BuiltInViewIndex,
                                 spv::BuiltInNumWorkgroups,
                                 spv::BuiltInSubgroupSize,
                                 spv::BuiltInSubgroupLocalInvocationId,
                                 spv::BuiltInSubgroupEqMask,
                                 spv::BuiltInSubgroupLtMask,
                                 spv::BuiltInSubgroupLeMask,
                                 spv::BuiltInSubgroupGtMask,
                                 spv::BuiltInSubgroupGeMask,
                                 spv::BuiltInBaseVertex,
                                 spv::BuiltInBaseInstance,
                                 spv::BuiltInHelperInvocation,
                                 spv::BuiltInClipDistance,
                                 spv::BuiltInCullDistance,
                                 spv::BuiltInPointCoord,
                                 spv::BuiltInLayer};
constexpr std::array kHlslOutputs{
    spv::BuiltInPosition,     spv::BuiltInSampleMask,    spv::BuiltInFragDepth,
    spv::BuiltInClipDistance, spv::BuiltInCullDistance,  spv::BuiltInPointSize,
    spv::BuiltInLayer,        spv::BuiltInViewportIndex, spv::BuiltInPrimitiveShadingRateKHR};

bool isStructured(const Declaration* declaration) {
  return declaration != nullptr && declaration->type.ends_with("StructuredBuffer");
}

std::string modifiersOf(const Declaration* declaration) {
  return declaration != nullptr ? replaceAll(declaration->modifiers, "uniform ", "") : "";
}

/// An offset as packoffset() spells it: 20 bytes are "c1.y".
std::string packOffset(uint32_t offset) {
  constexpr std::array kComponents{"", ".y", ".z", ".w"};
  return 'c' + std::to_string(offset / 16) + kComponents.at(offset % 16 / 4);
}

/// SPIRV-Cross spells `unorm` and `snorm` only for images whose format says so.
spv::ImageFormat normalizedFormat(spv::ImageFormat format, bool isSigned) {
  if (format == spv::ImageFormatR32f) return isSigned ? spv::ImageFormatR8Snorm : spv::ImageFormatR8;
  if (format == spv::ImageFormatRg32f) return isSigned ? spv::ImageFormatRg8Snorm : spv::ImageFormatRg8;
  return isSigned ? spv::ImageFormatRgba8Snorm : spv::ImageFormatRgba8;
}

}  // namespace

void HlslWriter::refuseLostOperands() {
  forEachInstruction(ir.spirv, [&](spv::Op opcode, Operands operands) {
    const bool compares = opcode == spv::OpImageSampleDrefImplicitLod || opcode == spv::OpImageSampleDrefExplicitLod ||
                          opcode == spv::OpImageSampleProjDrefImplicitLod ||
                          opcode == spv::OpImageSampleProjDrefExplicitLod;
    const bool gathers = opcode == spv::OpImageGather || opcode == spv::OpImageDrefGather;
    const size_t at = compares || gathers ? 5 : 4;
    if (opcode < spv::OpImageSampleImplicitLod || opcode > spv::OpImageDrefGather || operands.size() <= at + 1) return;
    const auto has = [&](uint32_t mask) { return (operands[at] & mask) != 0; };
    const auto isZero = [&](uint32_t id) {
      const auto* constant = maybe_get<spirv_cross::SPIRConstant>(id);
      return constant != nullptr && constant->constant_is_null();
    };
    if (has(spv::ImageOperandsConstOffsetsMask))
      throw std::runtime_error("SPIRV-Cross can't write a gather with four offsets in HLSL");
    const bool picksLevel = has(spv::ImageOperandsBiasMask | spv::ImageOperandsLodMask | spv::ImageOperandsGradMask);
    if (compares && picksLevel &&
        !(isZero(operands[at + 1]) && (!has(spv::ImageOperandsGradMask) || isZero(operands[at + 2]))))
      throw std::runtime_error("SPIRV-Cross can't write a depth comparison with a level, a bias or gradients in HLSL");
    // HLSL source is exempt. An offset that looks computed there is a constant that only Direct3D's compiler works out.
    if (has(spv::ImageOperandsOffsetMask) && !gathers && !ir.source.hlsl &&
        get_hlsl_options().shader_model < kFirstModelWithComputedOffsets &&
        maybe_get<spirv_cross::SPIRConstant>(operands.back()) == nullptr)
      throw std::runtime_error("a texel offset that is not a constant needs shader model 6.7");
  });
}

void HlslWriter::refuseMissingBuiltIns() {
  const spv::ExecutionModel model = get_execution_model();
  const bool isWritable = model == spv::ExecutionModelVertex || model == spv::ExecutionModelFragment ||
                          model == spv::ExecutionModelGLCompute || model == spv::ExecutionModelMeshEXT;
  std::set<uint32_t> missing;
  update_active_builtins();
  active_input_builtins.for_each_bit([&](uint32_t builtIn) {
    if (std::ranges::count(kHlslInputs, builtIn) == 0) missing.insert(builtIn);
  });
  active_output_builtins.for_each_bit([&](uint32_t builtIn) {
    if (std::ranges::count(kHlslOutputs, builtIn) == 0 && model != spv::ExecutionModelMeshEXT) missing.insert(builtIn);
  });
  std::string names;
  for (const uint32_t builtIn : missing) names += (names.empty() ? "" : ", ") + builtInName(builtIn);
  if (!isWritable)
    throw std::runtime_error("SPIRV-Cross can't write ." + std::string(name(stageOf(model).value_or(Stage::Compute))) +
                             " shaders in HLSL" + (names.empty() ? "" : ", nor the built-in " + names));
  if (!names.empty()) throw std::runtime_error("SPIRV-Cross can't write the built-in " + names + " in HLSL");
}

std::string HlslWriter::text() try {
  refuseLostOperands();
  return withCorrectCalls(compileText(*this));
} catch (const spirv_cross::CompilerError& error) {
  // For a missing built-in and for GatherCmp(), SPIRV-Cross's message says too little or wrongly blames HLSL.
  refuseMissingBuiltIns();
  if (contains(error.what(), "GatherCmp")) throw std::runtime_error("SPIRV-Cross can't write GatherCmp() in HLSL");
  throw;
}

std::string HlslWriter::stageName(uint32_t variable) {
  if (!has_decoration(variable, spv::DecorationBuiltIn)) return to_name(variable);
  return CompilerGLSL::builtin_to_glsl(static_cast<spv::BuiltIn>(get_decoration(variable, spv::DecorationBuiltIn)),
                                       get_storage_class(variable));
}

SourceHlslWriter::SourceHlslWriter(spirv_cross::ParsedIR module, const Declarations& source)
    : HlslWriter(std::move(module)), source_(source) {
  ir.for_each_typed_id<SPIRVariable>([&](uint32_t id, const SPIRVariable& variable) {
    blockNames_[id] = get_name(get<SPIRType>(variable.basetype).self);
    declarations_[id] = source.global(get_name(id).empty() ? blockNames_[id] : get_name(id));
  });
}

const Declaration* SourceHlslWriter::declarationOf(uint32_t variable) const {
  const auto found = declarations_.find(variable);
  return found == declarations_.end() ? nullptr : found->second;
}

bool SourceHlslWriter::isGlobals(uint32_t variable) const {
  return blockNames_.contains(variable) && blockNames_.at(variable) == kGlobalsBlock;
}

SPIRType& SourceHlslWriter::ownType(uint32_t variable) {
  const SPIRType shared = get_type_from_variable(variable);
  const uint32_t id = ir.increase_bound_by(1);
  get<SPIRVariable>(variable).basetype = id;
  return set<SPIRType>(id) = shared;
}

/// SPIRV-Cross reads and writes a storage buffer by byte addresses, but indexes a uniform one as the source did. So
/// this makes the buffer look like a uniform one.
void SourceHlslWriter::makeIndexable(const Descriptor& descriptor) {
  const SPIRType storageBlock = get_type(descriptor.typeId);
  const uint32_t block = ir.increase_bound_by(1);
  (set<SPIRType>(block) = storageBlock).self = block;
  ir.meta[block] = spirv_cross::Meta(ir.meta[descriptor.typeId]);
  unset_decoration(block, spv::DecorationBufferBlock);
  set_decoration(block, spv::DecorationBlock);
  SPIRType& pointer = ownType(descriptor.id);
  pointer.self = block;
  pointer.storage = spv::StorageClassUniform;
}

/// The caller finds a buffer's members by name, so any other variable with such a name is renamed.
void SourceHlslWriter::freeMemberNames(const std::vector<Descriptor>& descriptors) {
  std::set<std::string> taken;
  std::set<uint32_t> resources;
  for (const Descriptor& descriptor : descriptors) {
    resources.insert(descriptor.id);
    taken.insert(get_name(descriptor.id));
    if (!descriptor.isBlock()) continue;
    for (uint32_t i = 0; i < get_type(descriptor.typeId).member_types.size(); ++i)
      taken.insert(get_member_name(descriptor.typeId, i));
  }
  taken.erase("");
  ir.for_each_typed_id<SPIRVariable>([&](uint32_t id, const SPIRVariable& variable) {
    if (!resources.contains(id) && !variable.remapped_variable && taken.contains(get_name(id)))
      set_name(id, get_name(id) + "_local");
  });
}

void SourceHlslWriter::dropSecondNames(std::vector<Descriptor>& descriptors) {
  std::set<const Declaration*> seen;
  std::erase_if(descriptors, [&](const Descriptor& descriptor) {
    const Declaration* declaration = declarationOf(descriptor.id);
    const bool isSecond = declaration != nullptr && !seen.insert(declaration).second;
    set_remapped_variable_state(descriptor.id, isSecond);
    return isSecond;
  });
}

void SourceHlslWriter::nameBuffers(const std::vector<Descriptor>& descriptors) {
  for (const Descriptor& descriptor : descriptors) {
    if (!descriptor.isBlock()) continue;
    const Declaration* declaration = declarationOf(descriptor.id);
    const std::string name = cIdentifier(declaration != nullptr ? declaration->name : get_name(descriptor.typeId));
    declared_block_names[descriptor.id] = isGlobals(descriptor.id) ? "$Globals" : name;
  }
}

void SourceHlslWriter::restoreResources(const std::vector<Descriptor>& descriptors) {
  freeMemberNames(descriptors);
  for (const Descriptor& descriptor : descriptors) {
    const std::string name = get_name(descriptor.id);
    if (name.ends_with("@count"))
      throw std::runtime_error("can't keep the hidden counter of '" + name.substr(0, name.find('@')) + "' in HLSL");
    const Declaration* declaration = declarationOf(descriptor.id);
    if (declaration == nullptr) continue;
    // A cbuffer may have the name of its member, and BareBlocks would take that for a clash.
    if (declaration->type.ends_with("buffer")) set_name(descriptor.typeId, declaration->name + "_buffer");
    if (isStructured(declaration)) {
      set_member_name(descriptor.typeId, 0, kElements);
      structured_.push_back(descriptor.id);
    }
    if (isStructured(declaration) || declaration->type == "tbuffer") makeIndexable(descriptor);
    if (descriptor.kind == Kind::StorageImage && contains(declaration->arguments, "norm ")) {
      spv::ImageFormat& format = ownType(descriptor.id).image.format;
      format = normalizedFormat(format, contains(declaration->arguments, "snorm "));
    }
  }
}

/// SPIRV-Cross also renames whatever has the name of one of GLSL's keywords, such as `filter` or `input`. The caller
/// finds resources and their members by name, so those get their names back.
void SourceHlslWriter::replace_illegal_names() {
  std::map<uint32_t, spirv_cross::Meta> kept;
  for (const auto& [variable, declaration] : declarations_) {
    if (declaration == nullptr && !isGlobals(variable)) continue;
    const uint32_t type = get_type_from_variable(variable).self;
    for (const uint32_t id : {variable, type}) kept[id] = ir.meta[id];
  }
  CompilerGLSL::replace_illegal_names();
  for (auto& [id, meta] : kept) ir.meta[id] = std::move(meta);
}

std::string SourceHlslWriter::registerOf(uint32_t variable, char kind) {
  const std::string space = ", space" + std::to_string(get_decoration(variable, spv::DecorationDescriptorSet));
  return " : register(" + (kind + std::to_string(get_decoration(variable, spv::DecorationBinding))) +
         (get_hlsl_options().shader_model >= kFirstModelWithSpaces ? space : "") + ')';
}

std::string SourceHlslWriter::typeName(const SPIRType& type) {
  const std::string declaration = variable_decl(type, "");
  return declaration.substr(0, declaration.find(' '));
}

void SourceHlslWriter::emitStorageBuffer(const SPIRVariable& variable, const Declaration* declaration) {
  const SPIRType& type = get<SPIRType>(variable.basetype);
  const bool isReadOnly = ir.get_buffer_block_flags(variable).get(spv::DecorationNonWritable);
  std::string spelled = isReadOnly ? "ByteAddressBuffer" : "RWByteAddressBuffer";
  if (isStructured(declaration)) {
    const SPIRType& element = get<SPIRType>(type.member_types[0]);
    spelled = declaration->type + '<' + typeName(element) + '>';
    if (element.columns > 1 && has_member_decoration(type.self, 0, spv::DecorationColMajor))
      spelled.insert(spelled.find('<') + 1, "row_major ");
  }
  statement(modifiersOf(declaration), spelled, ' ', to_name(variable.self), type_to_array_glsl(type),
            registerOf(variable.self, isReadOnly ? 't' : 'u'), ';');
}

void SourceHlslWriter::emitMembers(const SPIRVariable& variable) {
  SPIRType& type = get<SPIRType>(variable.basetype);
  const std::string& block = blockNames_[variable.self];
  const auto offsets = source_.offsets.find(block);
  const bool isBare = BareBlocks::isStandIn(to_name(variable.self));
  // Unless the block is bare, each member's name gets the variable's as a prefix, in its declaration and in its uses.
  if (!isBare) flattened_structs[variable.self] = false;
  type.member_name_cache.clear();
  for (uint32_t i = 0; i < type.member_types.size(); ++i) {
    add_member_name(type, i);
    const SPIRType& memberType = get<SPIRType>(type.member_types[i]);
    const Declaration* member = source_.member(block, get_member_name(type.self, i));
    std::string name = (isBare ? "" : to_name(variable.self) + '_') + to_member_name(type, i);
    if (!isBare) spirv_cross::ParsedIR::sanitize_underscores(name);

    // The source's own word tells bool from uint and half from float, which SPIR-V doesn't.
    const bool isSimple = member != nullptr && memberType.columns == 1 && memberType.basetype != SPIRType::Struct;
    std::string text = isSimple ? member->type + member->arguments : typeName(memberType);
    if (has_member_decoration(type.self, i, spv::DecorationColMajor)) text.insert(0, "row_major ");
    if (has_member_decoration(type.self, i, spv::DecorationRowMajor)) text.insert(0, "column_major ");
    text += ' ' + name + type_to_array_glsl(memberType);

    // A member that the source lacks is the scale table.
    const bool isSources = offsets != source_.offsets.end() && i < offsets->second.size();
    const uint32_t offset = isSources ? offsets->second[i] : type_struct_member_offset(type, i);
    if (!isGlobals(variable.self)) {
      text += " : packoffset(" + packOffset(offset) + ')';
    } else if (!isSources || (member != nullptr && member->offset)) {
      text += " : register(" + packOffset(offset) + ')';
    }
    statement(text, member != nullptr && !member->initializer.empty() ? " = " + member->initializer : "", ';');
  }
}

/// Whether a buffer that the source declares as one struct can stay one. It can't once it holds the scale table, whose
/// offset needs a packoffset().
bool SourceHlslWriter::staysStruct(uint32_t variable) {
  const Declaration* declaration = declarationOf(variable);
  if (declaration == nullptr || declaration->type.ends_with("buffer")) return false;
  const auto offsets = source_.offsets.find(blockNames_[variable]);
  return get_hlsl_options().shader_model >= kFirstModelWithSpaces && offsets != source_.offsets.end() &&
         offsets->second.size() == get_type_from_variable(variable).member_types.size();
}

void SourceHlslWriter::emit_buffer_block(const SPIRVariable& variable) {
  const SPIRType& type = get<SPIRType>(variable.basetype);
  const Declaration* declaration = declarationOf(variable.self);
  const bool isTbuffer = declaration != nullptr && declaration->type == "tbuffer";
  preserve_alias_on_reset(variable.self);
  add_resource_name(variable.self);
  if (!isTbuffer && (isStructured(declaration) || variable.storage == spv::StorageClassStorageBuffer ||
                     has_decoration(type.self, spv::DecorationBufferBlock)))
    return emitStorageBuffer(variable, declaration);

  if (!type.array.empty() || staysStruct(variable.self)) {
    emit_struct(get<SPIRType>(type.self));
    const bool isPushed = variable.storage == spv::StorageClassPushConstant;
    statement(modifiersOf(declaration), isPushed ? "" : "ConstantBuffer<", to_name(type.self), isPushed ? " " : "> ",
              to_name(variable.self), type_to_array_glsl(type), isPushed ? "" : registerOf(variable.self, 'b'), ';');
  } else if (isGlobals(variable.self)) {
    emitMembers(variable);
  } else {
    statement(variable.storage == spv::StorageClassPushConstant ? "" : modifiersOf(declaration),
              isTbuffer ? "tbuffer " : "cbuffer ", declared_block_names[variable.self],
              registerOf(variable.self, isTbuffer ? 't' : 'b'));
    begin_scope();
    emitMembers(variable);
    end_scope_decl();
  }
  statement("");
}

std::string SourceHlslWriter::withAttributes(std::string text) const {
  bool anyConstant = false;
  for (const Declaration& global : source_.globals) {
    if (!global.modifiers.starts_with('[') || contains(global.modifiers, "push_constant")) continue;
    const bool isConstant = global.is("const");
    size_t at = text.find(' ' + global.name + (isConstant ? " = SPIRV_CROSS_CONSTANT_ID" : " : register("));
    if (at == std::string::npos && !global.lengths.empty()) at = text.find(' ' + global.name + '[');
    if (at == std::string::npos) continue;
    const size_t line = text.rfind('\n', at) + 1;
    if (text[line] == '[') continue;
    text.replace(line, isConstant ? std::string_view("static ").size() : 0,
                 global.modifiers.substr(0, global.modifiers.rfind(']') + 2));
    anyConstant |= isConstant;
  }
  // A value that is computed from a specialization constant is not known while compiling, so it can't stay `const`.
  return anyConstant ? replaceAll(text, "\nstatic const ", "\nstatic ") : text;
}

std::string SourceHlslWriter::withStructuredBuffers(std::string text) const {
  // SPIRV-Cross calls GetDimensions() for a size in bytes, and divides that by the stride on the next line. A
  // structured buffer gives its number of elements and its stride, so the call gains an argument and the division goes.
  for (const uint32_t variable : structured_) {
    const std::string call = ' ' + variableName(*this, variable) + ".GetDimensions(";
    for (size_t at = text.find(call); at != std::string::npos; at = text.find(call, text.find('\n', at))) {
      const size_t close = text.find(");\n", at);
      text.replace(close, text.find('\n', close + 3) - close, ", stride); }");
      text.insert(at, " { uint stride;");
    }
  }
  return replaceAll(text, std::string(".") + kElements, "");
}

}  // namespace renderscale::translate
