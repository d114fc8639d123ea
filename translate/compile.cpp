#include "translate/compile.hpp"

// The targets of glslang's CMake package don't say that it was built with HLSL.
#define ENABLE_HLSL

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#if __has_include(<SPIRV/GlslangToSpv.h>)  // in a host's own checkout of glslang
#include <SPIRV/GlslangToSpv.h>
#else
#include <glslang/SPIRV/GlslangToSpv.h>
#endif

#include "translate/common/source_text.hpp"
#include "translate/diagnostics.hpp"
#include "translate/includer.hpp"

namespace renderscale::translate {
namespace {

using namespace std::string_view_literals;

constexpr int kDialectVersion = 100;
constexpr int kVersionWithoutDirective = 110;

/// OpenGL leaves the default layout of blocks to the driver, and SPIR-V needs offsets.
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
        includer_(input_, text.size()),
        shader_(stage_) {
    setEnvironment(environment);
    if (hlsl_ && conversion.output.language == Language::Hlsl) {
      shader_.setEnvTargetHlslFunctionality1();  // keeps the semantics
      shader_.setDxPositionW(true);              // SPIRV-Cross inverts SV_Position.w on the way out
    }
    linked_ = parse(text) && program_.link(messages());
  }

  [[nodiscard]] bool linked() const { return linked_; }

  std::string log() { return diagnostics(std::string(shader_.getInfoLog()) + program_.getInfoLog(), name_); }

  Module module() {
    // glslang only warns, and makes up an empty function.
    if (contains(program_.getInfoLog(), "Entry point not found"))
      throw std::runtime_error("has no function '" + entryPoint() + "'; name the entry point with -fentry-point");
    Module module;
    if (openGl_) module.asWritten = generate();
    if (!program_.mapIO()) throw TranslateError(log());
    module.words = generate();
    module.includes = includer_.files();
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

  [[nodiscard]] std::string entryPoint() const { return input_.entryPoint.empty() ? "main" : input_.entryPoint; }

  [[nodiscard]] EShMessages messages() const {
    return static_cast<EShMessages>((hlsl_ ? EShMsgReadHlsl : 0U) | (input_.debugInfo ? EShMsgDebugInfo : 0U));
  }

  bool parse(const std::string& text) {
    std::string preamble = hlsl_ ? "" : "#extension GL_GOOGLE_include_directive : enable\n";
    for (const std::string& define : input_.defines) preamble += defineDirective(define);
    if (openGl_) preamble += kOpenGlBlockLayouts;
    const char* const data = text.c_str();
    const char* const name = name_.c_str();
    shader_.setPreamble(preamble.c_str());
    shader_.setStringsWithLengthsAndNames(&data, nullptr, &name, 1);
    program_.addShader(&shader_);
    return shader_.parse(GetDefaultResources(), kVersionWithoutDirective, false, messages(), includer_);
  }

  Words generate() {
    glslang::SpvOptions options;
    options.generateDebugInfo = input_.debugInfo;
    options.disableOptimizer = !hlsl_;  // HLSL's SPIR-V is valid only once it has been legalized
    spv::SpvBuildLogger logger;
    Words words;
    glslang::GlslangToSpv(*program_.getIntermediate(stage_), words, &logger, &options);
    const std::string complaints = logger.getAllMessages();
    if (contains(complaints, "Missing functionality") || contains(complaints, "error"))
      throw std::runtime_error("SPIR-V can't express this shader: " + complaints);
    // The zero ends OpSourceExtension's first word, and is never in the source that -g keeps.
    if (contains(bytesOf(words), "\0GL_OES_EGL_image_external"sv))
      throw std::runtime_error("SPIR-V can't tell a samplerExternalOES from a sampler2D");
    if (openGl_) words.at(1) = glslang::EShTargetSpv_1_0;  // left at 0 where there was no target
    return words;
  }

  const InputOptions& input_;
  bool hlsl_;
  bool openGl_;
  std::string name_;
  EShLanguage stage_;
  Includer includer_;
  glslang::TShader shader_;
  glslang::TProgram program_;  // after shader_, which must outlive it
  bool linked_ = false;
};

/// The flag that GLSL which failed for Vulkan may be missing, or nothing.
std::string adviceFor(const std::string& text, const std::string& log, const TranslateOptions& conversion) {
  if (conversion.input.language != Language::Glsl || conversion.environment == Environment::OpenGl) return {};
  if (contains(log, "targeted SPIR-V version") || contains(log, "requires SPIR-V"))
    return "this needs a newer Vulkan; pass one such as --target-env vulkan1.2";
  if (Compilation(text, conversion, Environment::OpenGl).linked())
    return "this is valid for OpenGL; if it is meant for that, pass --target-env opengl";
  return contains(text, "#version") ? "" : "this has no #version; if it is HLSL, pass --from hlsl";
}

}  // namespace

Module compile(const std::string& text, const TranslateOptions& conversion) {
  // Never finalized: the built-in symbols that it caches take longer to build than most shaders take to compile.
  [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
  const InputOptions& input = conversion.input;
  if (!input.stage)
    throw std::runtime_error(
        "its stage is unknown; put it in the name (blur.frag, blur.frag.hlsl) or pass -fshader-stage");

  std::string log;
  {  // freed before adviceFor() compiles again
    Compilation compilation(text, conversion, conversion.environment);
    if (compilation.linked()) return compilation.module();
    log = compilation.log();
  }
  const std::string advice = adviceFor(text, log, conversion);
  throw TranslateError(advice.empty() ? log : log + input.path + ": note: " + advice + '\n');
}

}  // namespace renderscale::translate
