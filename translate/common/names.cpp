#include <algorithm>
#include <cctype>

#include <renderscale/translate.hpp>

namespace renderscale {
namespace {

struct LanguageNames {
  Language language;
  std::string_view name;
  std::string_view extension;
};
/// Where two share an extension, it stands for the first.
constexpr std::array<LanguageNames, 8> kLanguageNames{{
    {Language::Spirv, "spirv", "spv"},
    {Language::Assembly, "spvasm", "spvasm"},
    {Language::Glsl, "glsl", "glsl"},
    {Language::Hlsl, "hlsl", "hlsl"},
    {Language::CArray, "c", "h"},
    {Language::OpenGlGlsl, "opengl-glsl", "glsl"},
    {Language::Essl, "essl", "essl"},
    {Language::Msl, "msl", "metal"},
}};

struct StageNames {
  Stage stage;
  std::string_view extension;
  std::string_view word;
};
constexpr std::array<StageNames, 14> kStageNames{{
    {Stage::Vertex, "vert", "vertex"},
    {Stage::TessControl, "tesc", "tesscontrol"},
    {Stage::TessEvaluation, "tese", "tesseval"},
    {Stage::Geometry, "geom", "geometry"},
    {Stage::Fragment, "frag", "fragment"},
    {Stage::Compute, "comp", "compute"},
    {Stage::Task, "task", "task"},
    {Stage::Mesh, "mesh", "mesh"},
    {Stage::RayGeneration, "rgen", "raygen"},
    {Stage::Intersection, "rint", "intersect"},
    {Stage::AnyHit, "rahit", "anyhit"},
    {Stage::ClosestHit, "rchit", "closest"},
    {Stage::Miss, "rmiss", "miss"},
    {Stage::Callable, "rcall", "callable"},
}};

const LanguageNames& namesOf(Language language) {
  return *std::ranges::find(kLanguageNames, language, &LanguageNames::language);
}

/// In lower case, and without the dot.
std::string extensionOf(const std::filesystem::path& path) {
  std::string extension = path.extension().string().erase(0, 1);
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

std::optional<Language> languageOf(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  for (const LanguageNames& names : kLanguageNames)
    if (extension == names.extension || extension == names.name) return names.language;
  return std::nullopt;
}

}  // namespace

FileKind fileKind(const std::filesystem::path& path) {
  if (const auto stage = stageNamed(extensionOf(path))) return {Language::Glsl, stage};
  return {languageOf(path), stageNamed(extensionOf(path.stem()))};
}

std::filesystem::path withLanguage(std::filesystem::path path, Language language) {
  const std::string_view extension = namesOf(language).extension;
  const auto current = fileKind(path).language;
  if (current && namesOf(*current).extension == extension) return path;
  if (languageOf(path)) path.replace_extension();
  return path.concat(".").concat(extension);
}

std::optional<Stage> stageNamed(std::string_view name) {
  for (const StageNames& names : kStageNames)
    if (name == names.extension || name == names.word) return names.stage;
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
