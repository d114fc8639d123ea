#include "translate/compile.hpp"

#include <algorithm>

// The targets of glslang's CMake package don't say that it was built with HLSL.
#define ENABLE_HLSL

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#if __has_include(<SPIRV/GlslangToSpv.h>)  // in the caller's own checkout of glslang
#include <SPIRV/GlslangToSpv.h>
#else
#include <glslang/SPIRV/GlslangToSpv.h>
#endif

#include "translate/common/source_text.hpp"
#include "translate/diagnostics.hpp"
#include "translate/hlsl/loss.hpp"
#include "translate/hlsl/packing.hpp"
#include "translate/hlsl/repair.hpp"
#include "translate/hlsl/respell.hpp"
#include "translate/hlsl/scan.hpp"
#include "translate/includer.hpp"
#include "translate/spirv_tools.hpp"

namespace renderscale::translate {
namespace {

using namespace std::string_view_literals;

constexpr int kDialectVersion = 100;
constexpr int kVersionWithoutDirective = 110;
constexpr const char* kNoVersion = "this has no #version; if it is HLSL, pass --from hlsl";

/// In OpenGL, the driver lays out a block that states no layout. SPIR-V needs offsets, so we pick the standard ones.
constexpr const char* kOpenGlBlockLayouts = R"(
#if __VERSION__ >= 140
layout(std140) uniform;
#endif
#if __VERSION__ >= 430 || (defined(GL_ES) && __VERSION__ >= 310)
layout(std430) buffer;
#endif
)";

EShLanguage glslangStage(Stage stage) {
  switch (stage) {
    case Stage::Vertex: return EShLangVertex;
    case Stage::TessControl: return EShLangTessControl;
    case Stage::TessEvaluation: return EShLangTessEvaluation;
    case Stage::Geometry: return EShLangGeometry;
    case Stage::Fragment: return EShLangFragment;
    case Stage::Compute: return EShLangCompute;
    case Stage::Task: return EShLangTask;
    case Stage::Mesh: return EShLangMesh;
    case Stage::RayGeneration: return EShLangRayGen;
    case Stage::Intersection: return EShLangIntersect;
    case Stage::AnyHit: return EShLangAnyHit;
    case Stage::ClosestHit: return EShLangClosestHit;
    case Stage::Miss: return EShLangMiss;
    case Stage::Callable: return EShLangCallable;
  }
  return EShLangCount;
}

std::pair<glslang::EShTargetClientVersion, glslang::EShTargetLanguageVersion> vulkanVersions(Environment environment) {
  switch (environment) {
    case Environment::Vulkan11: return {glslang::EShTargetVulkan_1_1, glslang::EShTargetSpv_1_3};
    case Environment::Vulkan12: return {glslang::EShTargetVulkan_1_2, glslang::EShTargetSpv_1_5};
    case Environment::Vulkan13: return {glslang::EShTargetVulkan_1_3, glslang::EShTargetSpv_1_6};
    case Environment::Vulkan10:
    case Environment::OpenGl: break;
  }
  return {glslang::EShTargetVulkan_1_0, glslang::EShTargetSpv_1_0};
}

std::string defineDirective(const std::string& define) {
  const size_t equals = std::min(define.find('='), define.size());
  const std::string macro = define.substr(0, std::min(equals, define.find('(')));
  const std::string value = equals < define.size() ? define.substr(equals + 1) : "1";
  if (macro != cIdentifier(macro)) throw std::runtime_error("'" + macro + "' is no name for a macro");
  const bool openComment =
      define.rfind("/*") != std::string::npos && define.find("*/", define.rfind("/*")) == std::string::npos;
  if (define.find_first_of("\r\n") != std::string::npos || define.ends_with('\\') || openComment)
    throw std::runtime_error("the definition of " + macro + " runs past the end of its line");
  return "#define " + define.substr(0, equals) + ' ' + value + '\n';
}

/// One run of glslang.
class Compilation {
public:
  Compilation(const std::string& text, const TranslateOptions& conversion, Environment environment)
      : input_(conversion.input),
        hlsl_(input_.language == Language::Hlsl),
        openGl_(environment == Environment::OpenGl && !hlsl_),
        name_(quotable(input_.path)),
        stage_(glslangStage(input_.stage.value())),
        text_(text.c_str()),
        includer_(input_, text.size()),
        shader_(stage_) {
    setEnvironment(environment);
    // Direct3D's min(), max() and saturate() pick the operand that is not NaN. Only SPIR-V can say so at no cost.
    shader_.setNanMinMaxClamp(hlsl_ && isSpirv(conversion.output.language));
    if (!hlsl_) preamble_ = "#extension GL_GOOGLE_include_directive : enable\n";
    for (const std::string& define : input_.defines) preamble_ += defineDirective(define);
    if (openGl_) preamble_ += kOpenGlBlockLayouts;
    shader_.setPreamble(preamble_.c_str());
    shader_.setStringsWithLengthsAndNames(&text_, nullptr, &nameText_, 1);
  }

  /// The text with its includes and macros expanded. Throws on an error.
  std::string preprocess() {
    std::string text;
    if (!shader_.preprocess(GetDefaultResources(), kVersionWithoutDirective, ENoProfile, false, false, messages(),
                            &text, includer_))
      throw TranslateError(log());
    return text;
  }

  /// Sets up for respelled HLSL. That text is preprocessed already, so its preamble replaces the user's defines.
  void prepareFor(const Respelled& respelled) {
    preamble_ = respelled.preamble;
    shader_.setPreamble(preamble_.c_str());
    keepsUncalled_ = respelled.callsOutsideFunctions;
  }

  /// SV_Position.w is the depth from the eye, and Vulkan's FragCoord.w is 1 over that.
  void invertPositionW() { shader_.setDxPositionW(true); }

  /// False on an error.
  bool link() {
    program_.addShader(&shader_);
    return shader_.parse(GetDefaultResources(), kVersionWithoutDirective, false, messages(), includer_) &&
           program_.link(messages());
  }

  [[nodiscard]] const std::vector<std::string>& includes() const { return includer_.files(); }

  [[nodiscard]] std::string entryPoint() const { return input_.entryPoint.empty() ? "main" : input_.entryPoint; }

  std::string log() { return diagnostics(std::string(shader_.getInfoLog()) + program_.getInfoLog(), name_); }

  Module module() {
    // For a missing entry point, glslang only warns, and makes up an empty function.
    if (contains(program_.getInfoLog(), "Entry point not found"))
      throw std::runtime_error("has no function '" + entryPoint() + "'; name the entry point with -fentry-point");
    Module module;
    if (openGl_) module.asWritten = generate();
    if (!program_.mapIO()) throw TranslateError(log());
    module.words = generate();
    // The module names each extension that the source asked for, right after a zero byte. With -g it also holds the
    // source text, whose comments may mention the extension too. The leading zero keeps those from matching.
    if (contains(bytesOf(module.words), "\0GL_OES_EGL_image_external"sv))
      module.loss = "SPIR-V can't tell a samplerExternalOES from a sampler2D";
    module.includes = includes();
    module.warnings = log();
    return module;
  }

private:
  void setEnvironment(Environment environment) {
    if (openGl_) {
      // With no SPIR-V target, glslang takes the versions and built-ins that only OpenGL's own compilers know.
      shader_.setEnvInput(glslang::EShSourceGlsl, stage_, glslang::EShClientNone, 0);
    } else {
      const auto [vulkan, spirv] = vulkanVersions(environment);
      shader_.setEnvInput(hlsl_ ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, stage_, glslang::EShClientVulkan,
                          kDialectVersion);
      shader_.setEnvClient(glslang::EShClientVulkan, vulkan);
      shader_.setEnvTarget(glslang::EShTargetSpv, spirv);
    }
    shader_.setAutoMapBindings(input_.autoBind || openGl_ || hlsl_);
    shader_.setAutoMapLocations(input_.autoBind || openGl_ || hlsl_);
    shader_.setHlslIoMapping(hlsl_);
    shader_.setEntryPoint(entryPoint().c_str());
    if (!hlsl_ && !input_.entryPoint.empty()) shader_.setSourceEntryPoint("main");
  }

  [[nodiscard]] EShMessages messages() const {
    return static_cast<EShMessages>((hlsl_ ? EShMsgReadHlsl : 0U) | (input_.debugInfo ? EShMsgDebugInfo : 0U) |
                                    (keepsUncalled_ ? EShMsgKeepUncalled : 0U));
  }

  Words generate() {
    glslang::SpvOptions options;
    options.generateDebugInfo = input_.debugInfo;
    options.disableOptimizer = true;
    spv::SpvBuildLogger logger;
    Words words;
    glslang::GlslangToSpv(*program_.getIntermediate(stage_), words, &logger, &options);
    const std::string complaints = logger.getAllMessages();
    if (contains(complaints, "Missing functionality") || contains(complaints, "error"))
      throw std::runtime_error("SPIR-V can't express this shader: " + complaints);
    if (openGl_) words.at(1) = glslang::EShTargetSpv_1_0;  // glslang left the version at 0, having no target
    return words;
  }

  const InputOptions& input_;
  bool hlsl_;
  bool openGl_;
  std::string name_;
  const char* nameText_ = name_.c_str();
  EShLanguage stage_;
  const char* text_;
  std::string preamble_;
  bool keepsUncalled_ = false;
  Includer includer_;
  glslang::TShader shader_;
  glslang::TProgram program_;  // after shader_, which must outlive it
};

/// For GLSL that failed to compile for Vulkan: a hint at the flag that the user may have forgotten, or nothing.
std::string adviceFor(const std::string& text, const std::string& log, const TranslateOptions& conversion) {
  if (conversion.input.language != Language::Glsl || conversion.environment == Environment::OpenGl) return {};
  if (contains(log, "targeted SPIR-V version") || contains(log, "requires SPIR-V"))
    return "this needs a newer Vulkan; pass one such as --target-env vulkan1.2";
  if (Compilation(text, conversion, Environment::OpenGl).link())
    return "this is valid for OpenGL; if it is meant for that, pass --target-env opengl";
  return contains(text, "#version") ? "" : kNoVersion;
}

Module compileGlsl(const std::string& text, const TranslateOptions& conversion) {
  // Given a kernel without a #version, glslang would print all of its built-in functions on the standard output.
  if (conversion.input.stage == Stage::Compute && !contains(text, "version")) throw std::runtime_error(kNoVersion);
  std::string log;
  {  // freed before adviceFor() compiles again
    Compilation compilation(text, conversion, conversion.environment);
    if (compilation.link()) return compilation.module();
    log = compilation.log();
  }
  const std::string advice = adviceFor(text, log, conversion);
  throw TranslateError(advice.empty() ? log : log + conversion.input.path + ": note: " + advice + '\n');
}

Module compileHlsl(const std::string& text, const TranslateOptions& conversion) {
  const std::string numeric = withCharactersAsNumbers(text);
  Compilation preprocessor(numeric, conversion, conversion.environment);
  const bool isPlain = text.find_first_of("#\\") == std::string::npos && conversion.input.defines.empty();
  const std::string expanded = isPlain ? numeric : preprocessor.preprocess();
  const Tokens tokens = tokensOf(expanded);
  const bool staysHlsl = conversion.output.language == Language::Hlsl;
  const std::optional<Respelled> respelled = respell(expanded, tokens, staysHlsl);

  Compilation compilation(respelled ? respelled->text : text, conversion, conversion.environment);
  if (respelled) compilation.prepareFor(*respelled);
  if (!staysHlsl && !hasShortPosition(tokens)) compilation.invertPositionW();
  if (!compilation.link()) throw TranslateError(replaceAll(compilation.log(), kStandInPrefix, ""));
  Module module = compilation.module();
  module.includes = preprocessor.includes();
  module.declarations = scanDeclarations(expanded, tokens, compilation.entryPoint());
  if (staysHlsl && contains(expanded, "StructuredBuffer")) module.words = withDirect3dStrides(std::move(module.words));
  module.words = legalize(repairHlsl(module.words, !respelled || respelled->marksProducts));
  module.loss = hlslLoss(module, tokens, staysHlsl);

  // Two cases need no warning: HLSL output keeps Direct3D's layout, and a source with [[vk::...]] expects Vulkan's.
  const bool mayMislead = !staysHlsl && std::ranges::count(tokens, "vk") == 0;
  for (const std::string& difference : applyOffsets(module.words, *module.declarations))
    if (mayMislead) module.warnings += warningLine(conversion.input.path, difference);
  for (const Declaration& global : module.declarations->globals) {
    if (mayMislead && !global.initializer.empty() && !global.is("const") && !global.is("groupshared"))
      module.warnings +=
          warningLine(conversion.input.path, "the uniform '" + global.name + "' loses its default value");
  }
  return module;
}

/// glslang is never shut down, because it keeps its tables of built-in functions. Those take longer to build than most
/// shaders take to compile.
void startGlslang() { [[maybe_unused]] static const bool started = glslang::InitializeProcess(); }

}  // namespace

Module compile(const std::string& text, const TranslateOptions& conversion) {
  if (!conversion.input.stage)
    throw std::runtime_error(
        "its stage is unknown; put it in the name (blur.frag, blur.frag.hlsl) or pass -fshader-stage");
  startGlslang();
  return conversion.input.language == Language::Hlsl ? compileHlsl(text, conversion) : compileGlsl(text, conversion);
}

std::string firstGlslError(const std::string& text, Stage stage, Environment environment) {
  startGlslang();
  const TranslateOptions conversion{.input = {.language = Language::Glsl, .stage = stage}};
  Compilation compilation(text, conversion, environment);
  if (compilation.link()) return {};
  constexpr std::string_view kMark = "error: ";
  const std::string log = compilation.log();
  const size_t begin = std::min(log.find(kMark), log.size() - kMark.size()) + kMark.size();
  return log.substr(begin, log.find('\n', begin) - begin);
}

}  // namespace renderscale::translate
