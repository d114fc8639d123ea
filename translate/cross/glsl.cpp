#include <cstdlib>

#include "translate/common/instructions.hpp"
#include "translate/common/source_text.hpp"
#include "translate/cross/bare_blocks.hpp"
#include "translate/cross/emit.hpp"
#include "translate/cross/hlsl_signature.hpp"
#include "translate/cross/opengl.hpp"
#include "translate/hlsl/shader_model.hpp"

namespace renderscale::translate {
namespace {

using spirv_cross::CompilerGLSL;

constexpr uint32_t kDefaultGlslVersion = 450;
constexpr uint32_t kNewestGlslVersion = 460;
constexpr uint32_t kDefaultEsslVersion = 320;

class GlslWriter : public CompilerGLSL {
public:
  using CompilerGLSL::CompilerGLSL;

private:
  /// Older versions of SPIRV-Cross don't know gl_PatchVerticesIn.
  std::string builtin_to_glsl(spv::BuiltIn builtIn, spv::StorageClass storage) override {
    if (builtIn == spv::BuiltInPatchVertices) return "gl_PatchVerticesIn";
    return CompilerGLSL::builtin_to_glsl(builtIn, storage);
  }

  /// SPIRV-Cross writes a remainder with trunc(), which the oldest versions lack.
  void emit_instruction(const spirv_cross::Instruction& instruction) override {
    if (instruction.op != spv::OpFRem || !is_legacy()) return CompilerGLSL::emit_instruction(instruction);
    const uint32_t* operands = stream(instruction);
    const std::string dividend = to_expression(operands[2]);
    emit_op(operands[0], operands[1],
            "sign(" + dividend + ") * mod(abs(" + dividend + "), abs(" + to_expression(operands[3]) + "))", false);
  }

  /// SPIRV-Cross passes a level to texelFetch for every image but buffers, and rectangle textures have no levels. So a
  /// rectangle texture poses as a buffer here.
  std::string to_function_args(const TextureFunctionArguments& arguments, bool* forward) override {
    if (!arguments.base.is_fetch || arguments.base.imgtype->image.dim != spv::DimRect)
      return CompilerGLSL::to_function_args(arguments, forward);
    spirv_cross::SPIRType asBuffer = *arguments.base.imgtype;
    asBuffer.image.dim = spv::DimBuffer;
    TextureFunctionArguments levelless = arguments;
    levelless.base.imgtype = &asBuffer;
    return CompilerGLSL::to_function_args(levelless, forward);
  }
};

bool isLegacyDialect(const CompilerGLSL::Options& options) { return options.version < (options.es ? 300 : 130); }

/// The stage to compile the output for as a check, if any. That costs a second compilation, so it is done only for the
/// oldest versions, and where the user picked an ESSL version or a GLSL version below the default.
std::optional<Stage> stageToCheck(const CompilerGLSL& compiler, const OutputOptions& output) {
  const CompilerGLSL::Options& options = compiler.get_common_options();
  const bool isPicked = options.es ? output.esslVersion.has_value()
                                   : output.glslVersion.value_or(kDefaultGlslVersion) < kDefaultGlslVersion;
  return isPicked || isLegacyDialect(options) ? stageOf(compiler.get_execution_model()) : std::nullopt;
}

/// Picks GLSL or ESSL, and the default version. The compiler starts with those of the module's source.
void chooseDialect(CompilerGLSL& compiler, const Module& module, const TranslateOptions& conversion) {
  auto options = compiler.get_common_options();
  const Language language = conversion.output.language;
  const bool es = language == Language::Glsl ? options.es : language == Language::Essl;
  const bool keepVersion =
      es == options.es && (es || !module.asWritten.empty() || options.version == kNewestGlslVersion);
  if (!keepVersion) options.version = es ? kDefaultEsslVersion : kDefaultGlslVersion;
  options.es = es;
  options.vulkan_semantics = !isForOpenGl(conversion);
  options.enable_420pack_extension = options.vulkan_semantics;
  // Nothing that SPIR-V doesn't mark as relaxed may lose precision, so there's no need to say highp on every line.
  options.fragment.default_float_precision = CompilerGLSL::Options::Highp;
  compiler.set_common_options(options);
}

void applyChosenVersion(CompilerGLSL& compiler, const OutputOptions& output) {
  auto options = compiler.get_common_options();
  options.version = (options.es ? output.esslVersion : output.glslVersion).value_or(options.version);
  compiler.set_common_options(options);
}

std::string writeText(CompilerGLSL& compiler, std::vector<Descriptor> descriptors) {
  std::erase_if(descriptors, [&](const Descriptor& descriptor) {
    const bool vulkan = compiler.get_common_options().vulkan_semantics;
    return !descriptor.isBlock() || (!vulkan && openGlBindPoint(compiler, descriptor) == BindPoint::Uniform);
  });
  const BareBlocks bare(compiler, descriptors, '.');
  nameInstances(compiler);
  std::string text = compileText(compiler);
  // SPIRV-Cross forgets that these two are an extension in ESSL.
  const bool clips = contains(text, "gl_ClipDistance") || contains(text, "gl_CullDistance");
  if (compiler.get_common_options().es && clips && !contains(text, "GL_EXT_clip_cull_distance"))
    text.insert(text.find('\n') + 1, "#extension GL_EXT_clip_cull_distance : require\n");
  // SPIRV-Cross writes a built-in that it doesn't know as this prefix and the built-in's number.
  constexpr std::string_view kUnknown = "gl_BuiltIn_";
  if (const size_t at = text.find(kUnknown); at != std::string::npos) {
    const auto builtIn = static_cast<uint32_t>(std::strtoul(&text[at + kUnknown.size()], nullptr, 10));
    throw std::runtime_error("SPIRV-Cross can't write the built-in " + builtInName(builtIn) + " in GLSL");
  }
  return bare.restore(text);
}

/// In ESSL 100, a fragment shader may index a uniform only by constants and by the counters of loops. But a scale table
/// inside the shader's own block is read by a function that takes the index as `slot`. So this turns that read into a
/// loop which looks for `slot`.
std::string withCountedIndex(std::string text, const Table& table) {
  constexpr std::string_view kReturn = "return ";
  const size_t end = text.find("renderScale[slot];");
  if (end == std::string::npos) return text;
  const size_t begin = text.rfind(kReturn, end);
  const std::string read = text.substr(begin, text.find('[', end) - begin);
  return text.replace(begin, text.find(';', end) - begin,
                      "for (int i = 1; i < " + std::to_string(table.entries) + "; i++) if (i == slot) " + read +
                          "[i];\n    " + read + "[0]");
}

bool samplesShadowWithOffset(const Words& words) {
  constexpr size_t kMask = 5;
  bool found = false;
  forEachInstruction(words, [&](spv::Op opcode, Operands operands) {
    found |= opcode >= spv::OpImageSampleDrefImplicitLod && opcode <= spv::OpImageSampleProjDrefExplicitLod &&
             opcode != spv::OpImageSampleProjImplicitLod && opcode != spv::OpImageSampleProjExplicitLod &&
             operands.size() > kMask && (operands[kMask] & spv::ImageOperandsConstOffsetMask) != 0;
  });
  return found;
}

}  // namespace

bool isForOpenGl(const TranslateOptions& conversion) {
  switch (conversion.output.language) {
    case Language::OpenGlGlsl:
    case Language::Essl: return true;
    case Language::Hlsl:
    case Language::Msl: return false;
    case Language::Spirv:
    case Language::Assembly:
    case Language::CArray:
    case Language::Glsl: break;
  }
  return conversion.environment == Environment::OpenGl;
}

Abilities abilitiesOf(const Module& module, const TranslateOptions& conversion) {
  const OutputOptions& output = conversion.output;
  switch (output.language) {
    case Language::Hlsl:
      return {.levelQueries =
                  output.shaderModel >= (samplesShadowWithOffset(module.words) ? kFirstModelWithShadowLevelQueries
                                                                               : kFirstModelWithLevelQueries),
              .position = !module.declarations || takesPosition(*module.declarations)};
    case Language::Msl: return {.levelQueries = output.mslVersion >= 22};
    case Language::Glsl:
    case Language::OpenGlGlsl:
    case Language::Essl: {
      CompilerGLSL compiler(module.words);
      chooseDialect(compiler, module, conversion);
      applyChosenVersion(compiler, output);
      const CompilerGLSL::Options& dialect = compiler.get_common_options();
      const bool isLegacy = isLegacyDialect(dialect);
      return {.levelQueries = !dialect.es && dialect.version >= 430,
              .sizeQueries = !isLegacy,
              .rounding = !isLegacy,
              .derivatives = !dialect.es || !isLegacy,
              .isEs = dialect.es};
    }
    case Language::Spirv:
    case Language::Assembly:
    case Language::CArray: break;
  }
  return {};
}

Source emitGlsl(const Module& module, const TranslateOptions& conversion, Wanted wanted) {
  if (wanted == Wanted::OnlyTarget && !isForOpenGl(conversion)) return {};
  GlslWriter compiler(parseModule(module.words));
  selectEntryPoint(compiler, conversion.input);
  const auto source = compiler.get_common_options();
  chooseDialect(compiler, module, conversion);
  if (!isForOpenGl(conversion)) {
    applyChosenVersion(compiler, conversion.output);
    return {writeText(compiler, descriptorsOf(compiler, module.table)),
            std::nullopt,
            {},
            stageToCheck(compiler, conversion.output)};
  }

  const std::vector<Descriptor> descriptors = combineSamplers(compiler, module.table);
  if (module.asWritten.empty()) {
    mergeSets(compiler, descriptors);
  } else {
    restoreAsWritten(compiler, module.asWritten);
  }
  applyChosenVersion(compiler, conversion.output);
  const auto options = compiler.get_common_options();
  if (!module.asWritten.empty()) keepPixelConventions(compiler);
  keepLegacyBuiltIns(compiler, options.es == source.es && options.version == source.version);
  for (const Descriptor& descriptor : descriptors)
    if (compiler.get_name(descriptor.typeId) == kTableBlock) nameTableByStage(compiler, descriptor);

  Source result{{}, Target{options.es ? Language::Essl : Language::OpenGlGlsl, options.version, "main"}};
  if (wanted == Wanted::Text) {
    result.text = writeText(compiler, descriptors);
    if (module.table && options.es && isLegacyDialect(options))
      result.text = withCountedIndex(result.text, *module.table);
    result.stageToCheck = stageToCheck(compiler, conversion.output);
    if (!module.asWritten.empty()) checkOpenGlText(compiler, result.text);
  } else {
    result.target->version = source.version;
  }
  for (const Descriptor& descriptor : descriptors)
    addResource(*result.target, descriptor, openGlResource(compiler, descriptor));
  return result;
}

}  // namespace renderscale::translate
