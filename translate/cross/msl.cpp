#include <spirv_msl.hpp>

#include "translate/common/tokens.hpp"
#include "translate/cross/emit.hpp"
#include "translate/cross/prepare.hpp"

namespace renderscale::translate {
namespace {

BindPoint bindPoint(const spirv_cross::CompilerMSL& compiler, const Descriptor& descriptor) {
  if (descriptor.isBlock() ||
      compiler.get_type(descriptor.typeId).basetype == spirv_cross::SPIRType::AccelerationStructure)
    return BindPoint::Buffer;
  return descriptor.kind == Kind::Sampler ? BindPoint::Sampler : BindPoint::Texture;
}

/// SPIRV-Cross would end the process on an array of descriptors that has no length.
void refuseUnsizedArrays(const spirv_cross::CompilerMSL& compiler, const std::vector<Descriptor>& descriptors) {
  const auto used = compiler.get_active_interface_variables();
  for (const Descriptor& descriptor : descriptors) {
    const auto& lengths = compiler.get_type_from_variable(descriptor.id).array;
    if (!lengths.empty() && lengths.back() == 0 && used.contains(descriptor.id))
      throw std::runtime_error("MSL needs a length for the array '" + variableName(compiler, descriptor.id) + "'");
  }
}

/// SPIRV-Cross adds parameters for what Metal lacks: the lengths of buffers, the memory behind an image with atomics,
/// the outputs of tessellation. Reading them from the entry point's text finds them all, with any version of
/// SPIRV-Cross.
void addHiddenResources(Target& target, const std::string& text) {
  const size_t begin = text.rfind(' ' + target.entryPoint + '(');
  const Tokens tokens = tokensOf(std::string_view(text).substr(begin, text.find('\n', begin) - begin));
  // A parameter ends in: name [ [ buffer ( 25 )
  for (size_t at = 3; at + 2 < tokens.size(); ++at) {
    for (const BindPoint point : {BindPoint::Buffer, BindPoint::Texture, BindPoint::Sampler}) {
      if (tokens[at] != name(point) || tokens[at - 1] != "[") continue;
      Resource found{std::string(tokens[at - 3]), std::nullopt, point,
                     static_cast<uint32_t>(std::stoul(std::string(tokens[at + 2])))};
      bool isListed = false;
      for (const Resource& listed : target.resources) {
        const bool samePlace = listed.point == point && listed.index == found.index;
        if (samePlace && found.name.starts_with("spv") && listed.name != found.name)
          throw std::runtime_error("has too many buffers for MSL: '" + listed.name + "' would lie on " + found.name);
        isListed |= samePlace;
        // The memory behind an image, and each element of an array of buffers, belong to that descriptor.
        if (found.name.starts_with(listed.name + '_')) found.origin = listed.origin;
      }
      if (!isListed) target.resources.push_back(found);
    }
  }
}

}  // namespace

Source emitMsl(const Module& module, const TranslateOptions& conversion) {
  spirv_cross::CompilerMSL compiler(parseModule(module.words));
  const auto entry = selectEntryPoint(compiler, conversion.input);
  const uint32_t version = conversion.output.mslVersion;
  auto options = compiler.get_msl_options();
  options.set_msl_version(version / 10, version % 10);
  compiler.set_msl_options(options);

  const std::vector<Descriptor> descriptors = descriptorsOf(compiler, module.table);
  nameInstances(compiler);
  refuseUnsizedArrays(compiler, descriptors);
  for (const Descriptor& descriptor : descriptors) {
    // SPIRV-Cross would merge two buffers that have the same binding, as HLSL's b0 and u0 do. So each gets its id as
    // its binding, which is unique.
    if (descriptor.origin) compiler.set_decoration(descriptor.id, spv::DecorationBinding, descriptor.id);
  }

  Source source{
      compileText(compiler),
      Target{Language::Msl, version, compiler.get_cleansed_entry_point_name(entry.name, entry.execution_model)}};
  const auto report = [&](const Descriptor& descriptor, const std::string& name, BindPoint point, uint32_t index) {
    constexpr uint32_t kUnused = ~0U;
    if (index != kUnused) addResource(*source.target, descriptor, {name, descriptor.origin, point, index});
  };
  for (const Descriptor& descriptor : descriptors) {
    const std::string name = variableName(compiler, descriptor.id);
    report(descriptor, name, bindPoint(compiler, descriptor),
           compiler.get_automatic_msl_resource_binding(descriptor.id));
    if (descriptor.kind == Kind::Combined)
      report(descriptor, name + compiler.get_combined_sampler_suffix(), BindPoint::Sampler,
             compiler.get_automatic_msl_resource_binding_secondary(descriptor.id));
  }
  addHiddenResources(*source.target, source.text);
  return source;
}

}  // namespace renderscale::translate
