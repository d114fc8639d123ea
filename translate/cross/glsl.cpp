#include "translate/cross/bare_blocks.hpp"
#include "translate/cross/emit.hpp"
#include "translate/cross/opengl.hpp"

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
  /// Older versions of SPIRV-Cross don't know this one.
  std::string builtin_to_glsl(spv::BuiltIn builtIn, spv::StorageClass storage) override {
    if (builtIn == spv::BuiltInPatchVertices) return "gl_PatchVerticesIn";
    return CompilerGLSL::builtin_to_glsl(builtIn, storage);
  }

  /// SPIRV-Cross passes a level to texelFetch for every image but buffers, and rectangles have none.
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

/// Starts from the language and version of the module's source, which the compiler has read from OpSource.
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
  const BareBlocks bare(compiler, descriptors);
  nameInstances(compiler);
  const std::string text = compileText(compiler);
  refusePlaceholder(text, "gl_BuiltIn_");  // only MSL declares what it calls so
  return bare.restore(text, '.');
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
    case Language::Hlsl: return {.levelQueries = output.shaderModel >= 41};
    case Language::Msl: return {.levelQueries = output.mslVersion >= 22};
    case Language::Glsl:
    case Language::OpenGlGlsl:
    case Language::Essl: {
      CompilerGLSL compiler(module.words);
      chooseDialect(compiler, module, conversion);
      applyChosenVersion(compiler, output);
      const CompilerGLSL::Options& dialect = compiler.get_common_options();
      const bool isLegacy = dialect.version < (dialect.es ? 300 : 130);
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

Source emitGlsl(const Module& module, const TranslateOptions& conversion) {
  GlslWriter compiler(parseModule(module.words));
  selectEntryPoint(compiler, conversion.input);
  const auto source = compiler.get_common_options();
  chooseDialect(compiler, module, conversion);
  if (!isForOpenGl(conversion)) {
    applyChosenVersion(compiler, conversion.output);
    return {writeText(compiler, descriptorsOf(compiler, module.table)), std::nullopt};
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

  Source result{writeText(compiler, descriptors),
                Target{options.es ? Language::Essl : Language::OpenGlGlsl, options.version, "main"}};
  if (!module.asWritten.empty()) checkOpenGlText(compiler, result.text);
  for (const Descriptor& descriptor : descriptors)
    addResource(*result.target, descriptor, openGlResource(compiler, descriptor));
  return result;
}

}  // namespace renderscale::translate
