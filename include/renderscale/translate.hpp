// Compiles a shader, patches it, and writes it in another language. See docs/translating.md.
//
//   renderscale::TranslateOptions conversion;
//   conversion.input = {.language = Language::Glsl, .stage = Stage::Fragment, .path = "blur.frag"};
//   conversion.output.language = Language::Msl;
//   renderscale::Translator translator;
//   const auto result = translator.translate(source, conversion);  // throws TranslateError
//   use(result.bytes, *result.report, result.target->table);
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <renderscale/export.h>
#include <renderscale/patch.hpp>

namespace renderscale {

/// GLSL or HLSL is refused past this size, with each included file counted as often as it is included.
inline constexpr size_t kMaxSourceBytes = size_t{8} << 20;
inline constexpr size_t kMaxIncludeDepth = 64;
inline constexpr size_t kMaxIncludes = 10000;

enum class Language : uint8_t {
  Spirv,
  Assembly,  ///< SPIR-V as text
  Glsl,      ///< or ESSL, as its #version says; for Vulkan or OpenGL, as TranslateOptions::environment says
  Hlsl,
  CArray,      ///< SPIR-V in a C header
  OpenGlGlsl,  ///< desktop OpenGL's GLSL, whatever the environment
  Essl,        ///< OpenGL ES's, likewise
  Msl,
};
inline constexpr std::array kInputLanguages{Language::Spirv, Language::Assembly, Language::Glsl, Language::Hlsl};
inline constexpr std::array kOutputLanguages{Language::Spirv,      Language::Assembly, Language::CArray, Language::Glsl,
                                             Language::OpenGlGlsl, Language::Essl,     Language::Hlsl,   Language::Msl};

enum class Stage : uint8_t {
  Vertex,
  TessControl,
  TessEvaluation,
  Geometry,
  Fragment,
  Compute,
  Task,
  Mesh,
  RayGeneration,
  Intersection,
  AnyHit,
  ClosestHit,
  Miss,
  Callable,
};

/// The API that a source is written for. Each version of Vulkan gets the newest SPIR-V that it requires.
enum class Environment : uint8_t { Vulkan10, Vulkan11, Vulkan12, Vulkan13, OpenGl };
inline constexpr std::array kEnvironments{Environment::Vulkan10, Environment::Vulkan11, Environment::Vulkan12,
                                          Environment::Vulkan13, Environment::OpenGl};

enum class Optimization : uint8_t { None, Speed, Size };

struct InputOptions {
  Language language = Language::Spirv;
  std::optional<Stage> stage{};  ///< GLSL and HLSL need one
  std::string path = "shader";   ///< for messages, and where #include "..." looks first
  /// HLSL's function to compile, or the name that GLSL's main gets; "main" if empty. With `stage`, it picks
  /// among a module's entry points where the output language has room for only one.
  std::string entryPoint{};
  std::vector<std::string> includeFolders{};
  std::vector<std::string> defines{};  ///< NAME or NAME=VALUE
  bool autoBind = false;               ///< number the bindings and locations that Vulkan GLSL leaves out
  bool debugInfo = false;
};

struct OutputOptions {
  Language language = Language::Spirv;
  /// The numbers after #version. By default they are the source's own, or else 450 and 320.
  std::optional<uint32_t> glslVersion{};
  std::optional<uint32_t> esslVersion{};
  /// These two count tenths: 51 is 5.1.
  uint32_t shaderModel = 51;
  uint32_t mslVersion = 23;
  std::string arrayName = "shader";  ///< see cIdentifier()
};

struct TranslateOptions {
  InputOptions input{};
  OutputOptions output{};
  std::optional<Options> patch = Options{};  ///< none to convert without patching
  Environment environment = Environment::Vulkan10;
  Optimization optimization = Optimization::None;
  bool validate = false;  ///< run SPIRV-Tools' validator before and after patching
};

/// The kinds of numbered places that OpenGL, Direct3D and Metal bind resources to.
enum class BindPoint : uint8_t {
  UniformBlock,
  StorageBlock,
  Uniform,  ///< a struct that OpenGL sets member by member
  TextureUnit,
  ImageUnit,
  RegisterB,
  RegisterT,
  RegisterU,
  RegisterS,
  Buffer,
  Texture,
  Sampler,
};

/// Where a descriptor landed in the output.
struct Resource {
  std::string name;               ///< as the output spells it
  std::optional<Binding> origin;  ///< as the report has it; none for push constants and what the language adds
  BindPoint point = BindPoint::UniformBlock;
  std::optional<uint32_t> index;  ///< none if the output gives it no number, so that it must be bound by name
  uint32_t space = 0;             ///< HLSL's register space

  friend bool operator==(const Resource&, const Resource&) = default;
};

/// What you need to know to bind the output in OpenGL, Direct3D or Metal, which have no descriptor sets.
struct Target {
  Language language = Language::OpenGlGlsl;  ///< OpenGlGlsl, Essl, Hlsl or Msl
  uint32_t version = 0;                      ///< counted as in OutputOptions
  std::string entryPoint{};
  std::vector<Resource> resources{};  ///< a combined image and sampler may be listed as two
  std::optional<Resource> table{};    ///< the one that holds the scale table, at the report's offset
};

struct Translation {
  std::string bytes;                  ///< the source's own, if it needs no patch and no other form was asked for
  std::optional<Report> report;       ///< none unless patching was asked for
  std::optional<Target> target;       ///< none for SPIR-V and Vulkan GLSL, which keep their sets and bindings
  std::vector<std::string> includes;  ///< each file that #include read
  std::string warnings;               ///< whole lines, as "file:line: warning: ..."
};

/// what() is whole lines, as "file:line: error: ...", or "file: error: ..." where no line is to blame.
class RENDERSCALE_API TranslateError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Keep one for each thread.
class RENDERSCALE_API Translator {
public:
  /// `source` is a file's content: SPIR-V in either byte order, or UTF-8 text. For a long shader, this starts a
  /// thread with a large stack and waits for it.
  Translation translate(std::string_view source, const TranslateOptions& conversion);

private:
  Patcher patcher_;
};

/// What a file's name says, as in "blur.frag", "blur_ps.hlsl" or "BLUR.SPV". docs/cli.md lists the names.
struct FileKind {
  /// Which part of the name said so, and so how far it can be trusted.
  enum class Basis : uint8_t {
    Extensions,          ///< "blur.frag.hlsl", or a name that says less
    StageExtension,      ///< "blur.frag", as glslang names GLSL
    CustomaryExtension,  ///< "blur.fs": the language is the usual one, and files that are no shaders use it too
    SharedExtension,     ///< "blur.vs": likewise, but GLSL and HLSL are both usual; `language` is GLSL
    StageWord,           ///< "blur_ps.hlsl": the file may also be an include for that stage
    Cemu,                ///< "0123_4567_ps.txt": GLSL from a graphic pack, which may hold $variables
  };

  std::optional<Language> language;
  std::optional<Stage> stage;
  Basis basis = Basis::Extensions;
};
RENDERSCALE_API FileKind fileKind(const std::filesystem::path& path);

/// The path under which the same shader goes in another language: "blur.frag.spv" for "blur.frag".
RENDERSCALE_API std::filesystem::path withLanguage(std::filesystem::path path, Language language);

/// Takes file extensions ("frag", "fs"), glslc's names ("fragment") and Direct3D's ("ps", "pixel").
RENDERSCALE_API std::optional<Stage> stageNamed(std::string_view name);

/// The size past which input is refused.
RENDERSCALE_API size_t maxInputBytes(Language language);

/// A file's text without a byte-order mark, and with \n for line ends. Throws if it isn't 8-bit text.
RENDERSCALE_API std::string sourceText(std::string_view bytes);

/// `text` with underscores in place of whatever C doesn't allow in a name.
RENDERSCALE_API std::string cIdentifier(std::string_view text);

/// The stable names that JSON reports and the command line use.
RENDERSCALE_API std::string_view name(Language language);
RENDERSCALE_API std::string_view name(Stage stage);
RENDERSCALE_API std::string_view name(Environment environment);
RENDERSCALE_API std::string_view name(BindPoint point);

}  // namespace renderscale
