#include <algorithm>
#include <cctype>

#include <renderscale/translate.hpp>

namespace renderscale {
namespace {

/// Each `others` lists further spellings, with a space on both sides of each.
struct LanguageNames {
  Language language;
  std::string_view name;
  std::string_view extension;
  std::string_view others{};
};
/// Where two languages share an extension, it stands for the first of them.
constexpr std::array<LanguageNames, 8> kLanguageNames{{
    {Language::Spirv, "spirv", "spv", " sprv "},
    {Language::Assembly, "spvasm", "spvasm"},
    {Language::Glsl, "glsl", "glsl"},
    {Language::Hlsl, "hlsl", "hlsl", " fx "},
    {Language::CArray, "c", "h"},
    {Language::OpenGlGlsl, "opengl-glsl", "glsl"},
    {Language::Essl, "essl", "essl"},
    {Language::Msl, "msl", "metal"},
}};

struct StageNames {
  Stage stage;
  std::string_view extension;
  std::string_view word;
  std::string_view others{};
};
constexpr std::array<StageNames, 14> kStageNames{{
    {Stage::Vertex, "vert", "vertex", " vs vsh vp vrt vshader glslv "},
    {Stage::TessControl, "tesc", "tesscontrol", " tcs tcsh hs hsh hull "},
    {Stage::TessEvaluation, "tese", "tesseval", " tes tesh ds dsh domain "},
    {Stage::Geometry, "geom", "geometry", " gs gsh gp geo gshader glslg "},
    {Stage::Fragment, "frag", "fragment", " fs fsh fp frg fshader glslf ps psh pixel "},
    {Stage::Compute, "comp", "compute", " cs csh cshader glslc "},
    {Stage::Task, "task", "task", " amplification "},
    {Stage::Mesh, "mesh", "mesh"},
    {Stage::RayGeneration, "rgen", "raygen"},
    {Stage::Intersection, "rint", "intersect"},
    {Stage::AnyHit, "rahit", "anyhit"},
    {Stage::ClosestHit, "rchit", "closest"},
    {Stage::Miss, "rmiss", "miss"},
    {Stage::Callable, "rcall", "callable"},
}};

/// Two subsets of the stages' `others`: the spellings that only Direct3D uses, and those that it shares with OpenGL.
constexpr std::string_view kDirect3dStages = " hs hsh hull ds dsh domain ps psh pixel amplification ";
constexpr std::string_view kSharedStages = " vs vsh gs gsh cs csh ";
/// The words that give a stage away anywhere in a name. Others, such as "mesh" and "ms", often mean something else.
constexpr std::string_view kStageWords = " vs hs ds gs ps fs cs tcs tes vsh psh fsh vert tesc tese geom frag comp ";

bool isListed(std::string_view list, std::string_view word) {
  return word.find(' ') == std::string_view::npos && list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

const LanguageNames& namesOf(Language language) {
  return *std::ranges::find(kLanguageNames, language, &LanguageNames::language);
}

std::string lowerCase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

/// The path's extension in lower case, without the dot.
std::string extensionOf(const std::filesystem::path& path) { return lowerCase(path.extension().string().erase(0, 1)); }

std::optional<Language> languageOf(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  for (const LanguageNames& names : kLanguageNames)
    if (extension == names.extension || extension == names.name || isListed(names.others, extension))
      return names.language;
  return std::nullopt;
}

/// Splits a name into words in lower case: "BlurPS_5_0" has the words blur, ps, 5 and 0, and "PSBlur" has ps and blur.
std::vector<std::string> wordsIn(const std::string& name) {
  const auto is = [&](size_t at, int (*test)(int)) { return test(static_cast<unsigned char>(name[at])) != 0; };
  std::vector<std::string> words;
  for (size_t at = 0; at < name.size(); ++at) {
    if (!is(at, isalnum)) continue;
    const bool isCapital = is(at, isupper) && at > 0 && (!is(at - 1, isupper) || is(at + 1, islower));
    if (at == 0 || !is(at - 1, isalnum) || isCapital) words.emplace_back();
    words.back() += name[at];
  }
  std::ranges::transform(words, words.begin(), lowerCase);
  return words;
}

/// The one stage that the words of a name suggest, as in "blur_ps", "PixelShader" or plain "vertex".
std::optional<Stage> stageSuggestedBy(const std::string& stem) {
  const std::vector<std::string> words = wordsIn(stem);
  std::optional<Stage> found;
  for (size_t at = 0; at < words.size(); ++at) {
    const bool isLast = at + 1 == words.size();
    const bool isSpelledOut = isLast ? isListed(" vertex fragment compute ", words[at]) : words[at + 1] == "shader";
    const auto stage = isSpelledOut || isListed(kStageWords, words[at]) ? stageNamed(words[at]) : std::nullopt;
    if (stage && found && stage != found) return std::nullopt;
    if (stage) found = stage;
  }
  return found;
}

}  // namespace

FileKind fileKind(const std::filesystem::path& path) {
  using Basis = FileKind::Basis;
  const std::string extension = extensionOf(path);
  if (const auto stage = stageNamed(extension)) {
    if (isListed(kSharedStages, extension)) return {Language::Glsl, stage, Basis::SharedExtension};
    const bool isGlslangs = extension == name(*stage);
    return {isListed(kDirect3dStages, extension) ? Language::Hlsl : Language::Glsl, stage,
            isGlslangs ? Basis::StageExtension : Basis::CustomaryExtension};
  }
  const std::string stem = lowerCase(path.stem().string());
  if (extension == "txt" && (stem.ends_with("_ps") || stem.ends_with("_vs") || stem.ends_with("_gs")))
    return {Language::Glsl, stageNamed(stem.substr(stem.size() - 2)), Basis::Cemu};

  const auto language = languageOf(path);
  const auto stage = stageNamed(extensionOf(path.stem()));
  if (!stage && (language == Language::Glsl || language == Language::Essl || language == Language::Hlsl)) {
    if (const auto suggested = stageSuggestedBy(path.stem().string())) return {language, suggested, Basis::StageWord};
  }
  return {language, stage};
}

std::filesystem::path withLanguage(std::filesystem::path path, Language language) {
  const std::string_view extension = namesOf(language).extension;
  const FileKind current = fileKind(path);
  const bool isShared = current.basis == FileKind::Basis::SharedExtension;
  if (current.language && !isShared && namesOf(*current.language).extension == extension) return path;
  if (languageOf(path)) path.replace_extension();
  return path.concat(".").concat(extension);
}

std::optional<Stage> stageNamed(std::string_view name) {
  for (const StageNames& names : kStageNames)
    if (name == names.extension || name == names.word || isListed(names.others, name)) return names.stage;
  return std::nullopt;
}

std::string_view name(Language language) { return namesOf(language).name; }
std::string_view name(Stage stage) { return std::ranges::find(kStageNames, stage, &StageNames::stage)->extension; }

std::string_view name(Environment environment) {
  switch (environment) {
    case Environment::Vulkan10: return "vulkan1.0";
    case Environment::Vulkan11: return "vulkan1.1";
    case Environment::Vulkan12: return "vulkan1.2";
    case Environment::Vulkan13: return "vulkan1.3";
    case Environment::OpenGl: return "opengl";
  }
  return {};
}

std::string_view name(BindPoint point) {
  switch (point) {
    case BindPoint::UniformBlock: return "uniform_block";
    case BindPoint::StorageBlock: return "storage_block";
    case BindPoint::Uniform: return "uniform";
    case BindPoint::TextureUnit: return "texture_unit";
    case BindPoint::ImageUnit: return "image_unit";
    case BindPoint::RegisterB: return "b";
    case BindPoint::RegisterT: return "t";
    case BindPoint::RegisterU: return "u";
    case BindPoint::RegisterS: return "s";
    case BindPoint::Buffer: return "buffer";
    case BindPoint::Texture: return "texture";
    case BindPoint::Sampler: return "sampler";
  }
  return {};
}

}  // namespace renderscale
