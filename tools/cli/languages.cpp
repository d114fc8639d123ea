#include "languages.hpp"

#include <algorithm>
#include <stdexcept>

#include "files.hpp"
#include "words.hpp"

namespace renderscale::cli {
namespace fs = std::filesystem;
namespace {

using Basis = FileKind::Basis;

bool isShading(std::optional<Language> language) {
  return language == Language::Glsl || language == Language::Essl || language == Language::Hlsl;
}

bool isCompiled(std::optional<Language> language) {
  return language == Language::Spirv || language == Language::Assembly || language == Language::CArray;
}

bool isCustomary(const FileKind& kind) {
  return kind.basis == Basis::CustomaryExtension || kind.basis == Basis::SharedExtension;
}

bool hasSpirvMagic(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

/// What the words of a source give away. A wrong guess can only lead to a compiler's error.
class Clues {
public:
  explicit Clues(std::string_view source) : words_(wordsOf(source)) {}

  [[nodiscard]] bool hasVersion() const { return hasPair("#", "version"); }
  [[nodiscard]] bool hasFunction(const std::string& name) const { return hasPair(name, "("); }
  [[nodiscard]] bool isEffect() const { return hasAny({"technique", "technique10", "technique11"}); }
  /// Whether it has what only an entry point of HLSL has.
  [[nodiscard]] bool hasHlslEntryPoint() const { return isEffect() || hasPair(")", ":") || hasFunction("numthreads"); }

  [[nodiscard]] std::optional<Language> language() const {
    if (hasVersion() || hasAny({"gl_Position", "gl_FragColor", "gl_FragData"})) return Language::Glsl;
    if (hasAny({"float2", "float3", "float4", "half4", "cbuffer", "numthreads", "Texture2D"})) return Language::Hlsl;
    if (hasAny({"vec2", "vec3", "vec4"})) return Language::Glsl;
    return std::nullopt;
  }

private:
  [[nodiscard]] bool hasPair(std::string_view first, std::string_view second) const {
    const auto isPair = [&](std::string_view a, std::string_view b) { return a == first && b == second; };
    return std::ranges::adjacent_find(words_, isPair) != words_.end();
  }
  [[nodiscard]] bool hasAny(std::initializer_list<std::string_view> wanted) const {
    return std::ranges::find_first_of(words_, wanted) != words_.end();
  }

  std::vector<std::string_view> words_;
};

/// The start of a file, or nothing if it can't be read. A job that needs the file reports that error itself.
std::string startOf(const fs::path& file, size_t limit) try {
  return readInput(file.string(), limit);
} catch (const std::runtime_error&) {
  return {};
}

/// The language that --from or the file's name states, if any. In a batch, --from covers every file, so there a name
/// that leaves no doubt, such as blur.hlsl, wins over it. Only `--from spirv` always wins.
std::optional<Language> statedLanguage(const Command& command, bool isBatch, const FileKind& kind) {
  const bool isSure = kind.language && kind.basis != Basis::StageExtension && !isCustomary(kind);
  if (command.from && !(isBatch && isSure && command.from != Language::Spirv)) return command.from;
  return isCustomary(kind) ? std::nullopt : kind.language;
}

std::optional<Stage> statedStage(const Command& command, bool isBatch, const FileKind& kind) {
  const std::optional<Stage> flag = command.conversion.input.stage;
  return kind.stage && (isBatch || !flag) ? kind.stage : flag;
}

/// Guesses the language of a file whose name leaves it open.
Language languageByContent(std::string_view bytes, const FileKind& kind, std::optional<Stage> stage) {
  const bool isRefusedAnyway = bytes.empty() || bytes.size() > maxInputBytes(Language::Spirv);
  if (hasSpirvMagic(bytes) || isRefusedAnyway || (!kind.language && bytes.find('\0') != std::string_view::npos))
    return Language::Spirv;
  if (stage) return Clues(bytes).language().value_or(kind.language.value_or(Language::Glsl));
  throw std::runtime_error(
      "not SPIR-V, and its name gives no language that can be read; if it is GLSL or HLSL, pass -fshader-stage or "
      "name it like blur.frag or blur.ps.hlsl");
}

Language languageByOutputName(const fs::path& path, const fs::path& input, Language read) {
  const FileKind kind = fileKind(path);
  const bool isLikeInput = path.has_extension() && path.extension() == input.extension();
  if (isLikeInput && (!kind.language || isCustomary(kind))) return read;
  if (kind.basis == Basis::SharedExtension) {
    if (isShading(read)) return read;
  } else if (kind.language) {
    return *kind.language;
  } else if (!path.has_extension() || path.extension() == ".bin" || fileKind(path.stem()).language == Language::Spirv) {
    return Language::Spirv;
  }
  throw std::runtime_error(
      "the name " + path.string() +
      " doesn't say which language to write; pass --to, or end it in .spv, .glsl, .hlsl or .metal");
}

/// A module can't be turned back into the source, so not even --overwrite may let it take the source's place.
void protectSource(const Job& job, Language read, Language written) {
  std::error_code absent;
  if (!isCompiled(written) || isStream(job.output) || !fs::is_regular_file(job.output, absent)) return;
  const fs::path replaced = fs::canonical(job.output);
  const std::optional<Language> named = fileKind(replaced).language;
  if (fs::equivalent(job.input, replaced, absent)) {
    if (read == written || read == Language::Spirv) return;
  } else {
    if (named == written || (!named && written != Language::Spirv)) return;
    const std::string start = startOf(replaced, 0);
    if (start.empty() || hasSpirvMagic(start) || (!named && start.find('\0') != std::string::npos)) return;
  }
  throw std::runtime_error("writing " + std::string(name(written)) + " to " + job.output +
                           " would replace source with a compiled module; pick another name");
}

}  // namespace

Admission admit(const Command& command, const std::string& file) {
  const FileKind kind = fileKind(file);
  if (fs::path(file).filename().string().starts_with("._")) return {};  // macOS keeps a file's attributes there
  // If --from names another language, the user means the sources, and not the .spv files that lie beside them.
  if (kind.language == Language::Spirv) return {command.from.value_or(Language::Spirv) == Language::Spirv};
  const std::optional<Language> language = statedLanguage(command, true, kind);
  if (language && !isShading(language)) return {language == Language::Spirv || language == Language::Assembly};
  if (!language && !kind.language) return {};

  const bool isGuess = kind.basis == Basis::StageWord || (isCustomary(kind) && !command.from);
  if (statedStage(command, true, kind) && !isGuess) return {true};
  const std::string source = startOf(file, kMaxSourceBytes);
  const Clues clues(source);
  const std::string& given = command.conversion.input.entryPoint;
  const bool hasEntryPoint = clues.hasFunction("main") || (!given.empty() && clues.hasFunction(given));
  // C#, F# and Haskell also use .cs, .fs and .hs, so the content must look like a shader. A file that holds a zero
  // byte, as UTF-16 does, is taken too, so that the user gets an error which names the cause.
  if (isCustomary(kind))
    return {clues.language() || clues.hasFunction("main") || source.find('\0') != std::string::npos};
  if (kind.stage && (hasEntryPoint || clues.hasVersion())) return {true};
  if (kind.stage) return {false, "it has no function " + (given.empty() ? "main" : given) + "; name one with -e"};
  if (hasEntryPoint || (language == Language::Hlsl && clues.hasHlslEntryPoint()))
    return {false, "its name gives no stage; pass -fshader-stage, or name it like blur.frag or blur_ps.hlsl"};
  return {};
}

bool readsOnlySpirv(const Command& command, const Plan& plan, const Job& job) {
  const FileKind kind = fileKind(job.input);
  const std::optional<Language> language = statedLanguage(command, plan.batch, kind);
  return language ? language == Language::Spirv : !statedStage(command, plan.batch, kind);
}

Input loadInput(const Command& command, const Plan& plan, const Job& job) {
  const FileKind kind = fileKind(job.input);
  const std::optional<Language> stated = statedLanguage(command, plan.batch, kind);
  Input input{readInput(job.input, maxInputBytes(stated.value_or(Language::Spirv))), command.conversion.input};
  InputOptions& options = input.options;
  options.path = displayName(job);
  options.stage = statedStage(command, plan.batch, kind);
  options.language = stated ? *stated : languageByContent(input.bytes, kind, options.stage);
  if (options.language == Language::Essl) options.language = Language::Glsl;
  if (options.stage && kind.stage && options.stage != kind.stage && kind.basis != Basis::StageWord) {
    input.warning = options.path + ": warning: read as " + std::string(name(*options.stage)) +
                    " because of -fshader-stage, though its name says " + std::string(name(*kind.stage)) + '\n';
  }
  return input;
}

Language outputLanguage(const Command& command, const Plan& plan, const Job& job, Language input) {
  if (job.output.empty()) return Language::Spirv;
  Language language = command.to.value_or(input);
  if (!command.to && !plan.mirrored) language = languageByOutputName(job.output, job.input, input);
  protectSource(job, input, language);
  return language;
}

std::string adviceOn(const Input& input) {
  if (input.options.language != Language::Hlsl || !Clues(input.bytes).isEffect()) return {};
  return input.options.path +
         ": note: this is an effect file, and its techniques can't be read; keep them out with #ifndef and -D, and "
         "name one shader with -e and -fshader-stage\n";
}

}  // namespace renderscale::cli
