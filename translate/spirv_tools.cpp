#include "translate/spirv_tools.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "translate/common/instructions.hpp"
#include "translate/common/source_text.hpp"

namespace renderscale::translate {
namespace {

constexpr spv_target_env kNewest = SPV_ENV_UNIVERSAL_1_6;

constexpr uint32_t spirvVersion(uint32_t minor) { return 1U << 16 | minor << 8; }

uint32_t spirvVersion(Environment environment) {
  switch (environment) {
    case Environment::Vulkan11: return spirvVersion(3);
    case Environment::Vulkan12: return spirvVersion(5);
    case Environment::Vulkan13: return spirvVersion(6);
    case Environment::Vulkan10:
    case Environment::OpenGl: break;
  }
  return spirvVersion(0);
}

/// The environment's rules, or those of the first version of Vulkan that takes the module.
spv_target_env rulesFor(const Words& words, Environment environment) {
  if (environment == Environment::OpenGl) return SPV_ENV_OPENGL_4_5;
  const uint32_t version = std::max(words.at(kVersionWord), spirvVersion(environment));
  if (version > spirvVersion(5)) return SPV_ENV_VULKAN_1_3;
  if (version > spirvVersion(3)) return SPV_ENV_VULKAN_1_2;
  return version > spirvVersion(0) ? SPV_ENV_VULKAN_1_1 : SPV_ENV_VULKAN_1_0;
}

/// Allows what depends on a device's features. Only the caller knows those, and a module doesn't name them.
spvtools::ValidatorOptions anyDevice() {
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  options.SetAllowLocalSizeId(true);
  return options;
}

/// SPIRV-Tools can't read a module that names a source language which is newer than itself, such as Slang, although
/// the name means nothing to a driver. So it gets a copy that says "Unknown".
Words withKnownSource(Words words) {
  forEachInstruction(words, [](spv::Op opcode, std::span<uint32_t> operands) {
    if (opcode == spv::OpSource && !operands.empty() && operands[0] > spv::SourceLanguageHLSL)
      operands[0] = spv::SourceLanguageUnknown;
  });
  return words;
}

struct FirstError {
  std::string message;
  size_t line = 0;

  spvtools::MessageConsumer consumer() {
    return [this](spv_message_level_t level, const char* /*source*/, const spv_position_t& at, const char* text) {
      if (level <= SPV_MSG_ERROR && message.empty()) *this = {text, at.line + 1};
    };
  }
};

}  // namespace

Words assemble(const std::string& text, const TranslateOptions& conversion) {
  FirstError error;
  spvtools::SpirvTools tools(kNewest);
  tools.SetMessageConsumer(error.consumer());
  Words words;
  if (!tools.Assemble(text, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    throw TranslateError(conversion.input.path + ':' + std::to_string(error.line) + ": error: " + error.message + '\n');

  constexpr std::string_view kComment = "; Version: 1.";
  const size_t at = text.find(kComment);
  const char minor = at == std::string::npos ? '\0' : text[at + kComment.size()];
  words[kVersionWord] = minor >= '0' && minor <= '9' ? spirvVersion(static_cast<uint32_t>(minor - '0'))
                                                     : spirvVersion(conversion.environment);
  return words;
}

std::string disassemble(const Words& words) {
  FirstError error;
  spvtools::SpirvTools tools(kNewest);
  tools.SetMessageConsumer(error.consumer());
  std::string text;
  constexpr uint32_t kStyle = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT;
  if (!tools.Disassemble(withKnownSource(words), &text, kStyle))
    throw std::runtime_error("can't disassemble it: " + error.message);
  return text;
}

Words legalize(const Words& words) {
  FirstError error;
  spvtools::Optimizer optimizer(rulesFor(words, Environment::Vulkan10));
  optimizer.SetMessageConsumer(error.consumer());
  optimizer.RegisterPassesFromFlags(
      {// Make one function of all.
       "--wrap-opkill", "--eliminate-dead-branches", "--merge-return", "--inline-entry-points-exhaustive",
       "--eliminate-dead-functions",
       // Replace its variables by their values, and drop what is then unused.
       "--scalar-replacement", "--convert-local-access-chains", "--eliminate-local-single-block",
       "--eliminate-local-single-store", "--simplify-instructions", "--eliminate-dead-code-aggressive",
       "--eliminate-dead-branches", "--merge-blocks", "--eliminate-local-multi-store", "--if-conversion",
       "--simplify-instructions", "--vector-dce", "--eliminate-dead-inserts"});
  optimizer.RegisterPass(spvtools::CreateInterpolateFixupPass());
  if (words[kVersionWord] > spirvVersion(3)) optimizer.RegisterPass(spvtools::CreateFixStorageClassPass());
  optimizer.RegisterPassesFromFlags({"--eliminate-dead-code-aggressive", "--cfg-cleanup"});
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words legal;
  if (!optimizer.Run(words.data(), words.size(), &legal, options))
    throw std::runtime_error("can't make legal SPIR-V of it: " + error.message);
  return legal;
}

Words optimize(const Words& words, const TranslateOptions& conversion) {
  FirstError error;
  spvtools::Optimizer optimizer(rulesFor(words, conversion.environment));
  optimizer.SetMessageConsumer(error.consumer());
  // The passes for size drop unused members of structs, and in HLSL that moves the others.
  if (conversion.optimization == Optimization::Size && conversion.output.language != Language::Hlsl) {
    optimizer.RegisterSizePasses();
  } else {
    optimizer.RegisterPerformancePasses();
  }
  spvtools::OptimizerOptions options;
  options.set_validator_options(anyDevice());
  options.set_preserve_bindings(true);  // so that the report stays true
  options.set_preserve_spec_constants(true);
  Words optimized;
  if (!optimizer.Run(withKnownSource(words).data(), words.size(), &optimized, options))
    throw std::runtime_error("can't optimize it: " + error.message);
  return optimized;
}

void validate(const Words& words, Environment environment, const std::string& what) {
  FirstError error;
  spvtools::SpirvTools tools(rulesFor(words, environment));
  tools.SetMessageConsumer(error.consumer());
  if (tools.Validate(withKnownSource(words).data(), words.size(), anyDevice())) return;
  // SPIRV-Tools gives these two messages for an opcode or an operand that it doesn't know, which may just be newer.
  const bool mayBeNewer = error.message.starts_with("Invalid opcode: ") ||
                          (error.message.starts_with("Invalid ") && contains(error.message, " operand: "));
  throw std::runtime_error(
      what + " is not valid" +
      (mayBeNewer ? ", or is newer than SPIRV-Tools " + std::string(spvSoftwareVersionString()) : "") + ": " +
      error.message);
}

}  // namespace renderscale::translate
