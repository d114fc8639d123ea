#include "support/spirv.hpp"

#include <stdexcept>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "support/recording.hpp"

namespace renderscale::test {
namespace {

spvtools::MessageConsumer appendTo(std::string& log) {
  return [&log](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    log.append(message).push_back('\n');
  };
}

spv_target_env universalEnvironment(uint32_t minorVersion) {
  constexpr std::array kEnvironments{SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2,
                                     SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5,
                                     SPV_ENV_UNIVERSAL_1_6};
  return kEnvironments.at(minorVersion);
}

EShLanguage language(Stage stage) {
  constexpr std::array kLanguages{EShLangVertex,   EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
                                  EShLangFragment, EShLangCompute,     EShLangTask,           EShLangMesh,
                                  EShLangRayGen,   EShLangIntersect,   EShLangAnyHit,         EShLangClosestHit,
                                  EShLangMiss,     EShLangCallable};
  return kLanguages.at(static_cast<size_t>(stage));
}

glslang::EShTargetClientVersion oldestVulkanFor(uint32_t minorVersion) {
  if (minorVersion == 0) return glslang::EShTargetVulkan_1_0;
  if (minorVersion <= 3) return glslang::EShTargetVulkan_1_1;
  return minorVersion <= 5 ? glslang::EShTargetVulkan_1_2 : glslang::EShTargetVulkan_1_3;
}

}  // namespace

Words compile(Stage stage, std::string_view source, const CompileOptions& options) {
  [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
  const bool debug = options.build == Build::Debug || options.build == Build::DebugInfo;
  const auto messages =
      static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | (debug ? EShMsgDebugInfo : EShMsgDefault) |
                               (options.hlsl ? EShMsgReadHlsl : EShMsgDefault));
  const char* text = source.data();
  const int length = static_cast<int>(source.size());

  glslang::TShader shader(language(stage));
  shader.setStringsWithLengthsAndNames(&text, &length, &kSourceName, 1);
  shader.setEntryPoint("main");
  shader.setDebugInfo(options.build == Build::DebugInfo);
  shader.setEnvInput(options.hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, language(stage),
                     glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, oldestVulkanFor(options.minorVersion));
  shader.setEnvTarget(glslang::EShTargetSpv,
                      static_cast<glslang::EShTargetLanguageVersion>(1U << 16 | options.minorVersion << 8));
  glslang::TProgram program;
  program.addShader(&shader);
  if (!shader.parse(GetDefaultResources(), 450, false, messages) || !program.link(messages)) {
    throw std::runtime_error(std::string(shader.getInfoLog()) + program.getInfoLog() + std::string(source));
  }

  glslang::TIntermediate& tree = *program.getIntermediate(language(stage));
  if (debug) {
    tree.setSourceFile(kSourceName);
    tree.addSourceText(source.data(), source.size());
  }
  glslang::SpvOptions output;
  output.generateDebugInfo = debug;
  output.emitNonSemanticShaderDebugInfo = options.build == Build::DebugInfo;
  Words words;
  glslang::GlslangToSpv(tree, words, &output);
  if (options.build == Build::Optimized) words = optimize(words, "-O");
  return recorded(words, "compile", stage, source, options.build, options.minorVersion, options.hlsl);
}

Words optimize(const Words& words, const std::string& flag) {
  std::string log;
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer(appendTo(log));
  Words optimized;
  if (!optimizer.RegisterPassFromFlag(flag) ||
      !optimizer.Run(words.data(), words.size(), &optimized, {}, /*skip_validation=*/true)) {
    throw std::runtime_error(log);
  }
  return recorded(optimized, "optimize", words, flag);
}

Words assemble(std::string_view text, uint32_t minorVersion) {
  std::string log;
  spvtools::SpirvTools tools(universalEnvironment(minorVersion));
  tools.SetMessageConsumer(appendTo(log));
  Words words;
  if (!tools.Assemble(text.data(), text.size(), &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)) {
    throw std::runtime_error(log + std::string(text));
  }
  return recorded(words, "assemble", text, minorVersion);
}

std::string disassemble(std::span<const uint32_t> words, Ids ids) {
  std::string log;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(appendTo(log));
  const uint32_t style =
      SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | (ids == Ids::Named ? SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES : 0);
  std::string text;
  if (!tools.Disassemble(words.data(), words.size(), &text, style)) throw std::runtime_error(log);
  return recorded(text, "disassemble", words, ids);
}

std::string validationErrors(std::span<const uint32_t> words, Rules rules) {
  std::string log;
  spvtools::SpirvTools tools(rules == Rules::Vulkan ? SPV_ENV_VULKAN_1_3 : SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(appendTo(log));
  spvtools::ValidatorOptions options;
  options.SetBeforeHlslLegalization(rules == Rules::BeforeLegalization);
  const bool valid = tools.Validate(words.data(), words.size(), options);
  return recorded(valid ? "" : "invalid module: " + log, "validate", words, rules);
}

}  // namespace renderscale::test
