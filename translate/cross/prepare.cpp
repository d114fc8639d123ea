#include "translate/cross/prepare.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>

#include <spirv-tools/libspirv.hpp>
#include <spirv_parser.hpp>

#include "translate/common/instructions.hpp"

namespace renderscale::translate {
namespace {

bool isAt(const Descriptor& descriptor, const Table& table) {
  if (table.kind == TableKind::PushConstant) return descriptor.kind == Kind::PushConstants;
  return descriptor.kind == (table.kind == TableKind::Uniform ? Kind::UniformBuffer : Kind::StorageBuffer) &&
         descriptor.origin == Binding{table.set, table.binding};
}

uint32_t elementCount(const spirv_cross::Compiler& compiler, const spirv_cross::SPIRType& type) {
  uint32_t count = 1;
  for (size_t i = 0; i < type.array.size(); ++i) {
    if (type.array_size_literal[i]) {
      count *= type.array[i];
      continue;
    }
    const auto constants = compiler.get_specialization_constants();
    const bool computed = std::ranges::none_of(constants, [&](auto constant) { return constant.id == type.array[i]; });
    count *= computed ? 0 : compiler.get_constant(type.array[i]).scalar();
  }
  return count;
}

/// The text as it is written between quotes. Question marks are escaped too, or compileText() could take three of them
/// for a placeholder.
std::string escapedString(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '\n') {
      result += "\\n";
    } else if (static_cast<unsigned char>(c) < ' ') {
      result += {'\\', '0', static_cast<char>('0' + c / 8), static_cast<char>('0' + c % 8)};
    } else {
      if (c == '"' || c == '\\' || c == '?') result += '\\';
      result += c;
    }
  }
  return result;
}

/// SPIRV-Cross calls itself once for each block of a function, even where the blocks only follow one another. So a huge
/// function would overflow the stack.
void refuseHugeFunctions(const Words& words) {
  constexpr size_t kMostBlocks = 50000;
  size_t blocks = 0;
  forEachInstruction(words, [&](spv::Op opcode, Operands /*operands*/) {
    if (opcode == spv::OpFunction) blocks = 0;
    if (opcode == spv::OpLabel && ++blocks > kMostBlocks)
      throw std::runtime_error("a function has too many branches to be written as source: more than " +
                               std::to_string(kMostBlocks) + " blocks");
  });
}

void refusePlaceholder(const std::string& text, std::string_view placeholder) {
  const size_t at = text.find(placeholder);
  if (at != std::string::npos)
    throw std::runtime_error("SPIRV-Cross can't write this in the output's language: " +
                             text.substr(at, text.find_first_of(",;)\n", at) - at));
}

}  // namespace

spirv_cross::ParsedIR parseModule(const Words& words) {
  refuseHugeFunctions(words);
  spirv_cross::Parser parser(words);
  parser.parse();
  spirv_cross::ParsedIR& module = parser.get_parsed_ir();
  for (auto& [id, entry] : module.entry_points) entry.name = cIdentifier(entry.name);
  module.for_each_typed_id<spirv_cross::SPIRString>(
      [](uint32_t /*id*/, spirv_cross::SPIRString& string) { string.str = escapedString(string.str); });
  return std::move(module);
}

std::optional<Stage> stageOf(spv::ExecutionModel model) {
  switch (model) {
    case spv::ExecutionModelVertex: return Stage::Vertex;
    case spv::ExecutionModelTessellationControl: return Stage::TessControl;
    case spv::ExecutionModelTessellationEvaluation: return Stage::TessEvaluation;
    case spv::ExecutionModelGeometry: return Stage::Geometry;
    case spv::ExecutionModelFragment: return Stage::Fragment;
    case spv::ExecutionModelGLCompute: return Stage::Compute;
    case spv::ExecutionModelTaskNV:
    case spv::ExecutionModelTaskEXT: return Stage::Task;
    case spv::ExecutionModelMeshNV:
    case spv::ExecutionModelMeshEXT: return Stage::Mesh;
    case spv::ExecutionModelRayGenerationKHR: return Stage::RayGeneration;
    case spv::ExecutionModelIntersectionKHR: return Stage::Intersection;
    case spv::ExecutionModelAnyHitKHR: return Stage::AnyHit;
    case spv::ExecutionModelClosestHitKHR: return Stage::ClosestHit;
    case spv::ExecutionModelMissKHR: return Stage::Miss;
    case spv::ExecutionModelCallableKHR: return Stage::Callable;
    default: return std::nullopt;
  }
}

spirv_cross::EntryPoint selectEntryPoint(spirv_cross::Compiler& compiler, const InputOptions& input) {
  const auto entryPoints = compiler.get_entry_points_and_stages();
  std::string list;
  std::vector<spirv_cross::EntryPoint> matches;
  for (const spirv_cross::EntryPoint& entry : entryPoints) {
    const auto stage = stageOf(entry.execution_model);
    list += (list.empty() ? "" : ", ") + entry.name + " (" + std::string(stage ? name(*stage) : "other") + ')';
    if (!input.entryPoint.empty() && entry.name != input.entryPoint) continue;
    if (entryPoints.size() > 1 && input.stage && stage != input.stage) continue;
    matches.push_back(entry);
  }
  if (matches.size() != 1)
    throw std::runtime_error("pick one entry point with -fentry-point or -fshader-stage: " + list);
  compiler.set_entry_point(matches[0].name, matches[0].execution_model);
  return matches[0];
}

std::vector<Descriptor> descriptorsOf(const spirv_cross::Compiler& compiler, const std::optional<Table>& table) {
  std::vector<Descriptor> descriptors;
  const auto add = [&](const auto& resources, Kind kind) {
    for (const spirv_cross::Resource& resource : resources) {
      std::optional<Binding> origin;
      if (compiler.has_decoration(resource.id, spv::DecorationBinding))
        origin = {compiler.get_decoration(resource.id, spv::DecorationDescriptorSet),
                  compiler.get_decoration(resource.id, spv::DecorationBinding)};
      descriptors.push_back({resource.id, resource.base_type_id, kind, origin,
                             elementCount(compiler, compiler.get_type(resource.type_id))});
    }
  };
  const spirv_cross::ShaderResources resources = compiler.get_shader_resources();
  add(resources.uniform_buffers, Kind::UniformBuffer);
  add(resources.push_constant_buffers, Kind::PushConstants);
  add(resources.storage_buffers, Kind::StorageBuffer);
  add(resources.sampled_images, Kind::Combined);
  add(resources.separate_images, Kind::Texture);
  add(resources.subpass_inputs, Kind::Texture);
  add(resources.acceleration_structures, Kind::Texture);
  add(resources.storage_images, Kind::StorageImage);
  add(resources.separate_samplers, Kind::Sampler);
  std::ranges::sort(descriptors, {}, [](const Descriptor& descriptor) {
    const Binding at = descriptor.origin.value_or(Binding{});
    return std::tuple(!descriptor.origin, at.set, at.binding, descriptor.id);
  });
  // A table may share its binding with one of the shader's buffers. It is then declared last, so search from the end.
  const auto holder = std::find_if(descriptors.rbegin(), descriptors.rend(),
                                   [&](const Descriptor& descriptor) { return table && isAt(descriptor, *table); });
  if (holder != descriptors.rend()) holder->holdsTable = true;
  return descriptors;
}

void addResource(Target& target, const Descriptor& descriptor, const Resource& resource) {
  target.resources.push_back(resource);
  if (descriptor.holdsTable) target.table = resource;
}

void nameInstances(spirv_cross::Compiler& compiler) {
  const spirv_cross::ShaderResources all = compiler.get_shader_resources();
  for (const auto* blocks : {&all.uniform_buffers, &all.storage_buffers, &all.push_constant_buffers, &all.stage_inputs,
                             &all.stage_outputs}) {
    for (const spirv_cross::Resource& block : *blocks) {
      const std::string& type = compiler.get_name(block.base_type_id);
      if (!compiler.get_name(block.id).empty() || type.empty()) continue;
      const std::string name = static_cast<char>(std::tolower(static_cast<unsigned char>(type[0]))) + type.substr(1);
      compiler.set_name(block.id, name == type ? name + "Block" : name);
    }
  }
}

std::string builtInName(uint32_t builtIn) {
  // Only the disassembler has a list of the names.
  Words words{spv::MagicNumber, spv::Version, 0, 2, 0};
  append(words, spv::OpDecorate, {1, spv::DecorationBuiltIn, builtIn});
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(words, &text)) return std::to_string(builtIn);
  text.pop_back();
  return text.substr(text.rfind(' ') + 1);
}

std::string compileText(spirv_cross::Compiler& compiler) {
  std::string text = compiler.compile();
  for (const char* placeholder : {"// unimplemented ", "???", "unknown_texture_type", "unknown_depth_texture_type"})
    refusePlaceholder(text, placeholder);
  return text;
}

std::string variableName(const spirv_cross::Compiler& compiler, uint32_t id) {
  return compiler.get_name(id).empty() ? compiler.get_fallback_name(id) : compiler.get_name(id);
}

uint32_t Numbering::take(const std::vector<BindPoint>& points, uint32_t space, uint32_t wanted, uint32_t count) {
  const uint64_t length = std::max(count, 1U);
  uint64_t begin = wanted;
  for (const Range& range : taken_) {
    const bool rival = range.space == space && std::ranges::count(points, range.point) != 0;
    if (rival && range.begin < begin + length && begin < range.end) begin = range.end;
  }
  for (const BindPoint point : points) reserve(point, space, begin, length);
  return static_cast<uint32_t>(begin);
}

void Numbering::reserve(BindPoint point, uint32_t space, uint64_t begin, uint64_t count) {
  taken_.insert(std::ranges::upper_bound(taken_, begin, {}, &Range::begin), {point, space, begin, begin + count});
}

}  // namespace renderscale::translate
