#include "pack_shader.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "../columns.hpp"
#include "../words.hpp"

namespace renderscale::cli::cemu {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kGuard = "defined(RENDERSCALE) && ";
constexpr std::string_view kBeforeOriginal = "#else  // the shader as it was\n";
/// A mix gives one value to each variable that an #if tests. At most this many mixes are compiled for one shader.
constexpr size_t kMaxMixes = 32;

/// Every way to give each variable one of its values: 6 mixes for variables with 2 and 3 values. Empty if there are too
/// many, or if some value is a float, which an #if can't test.
std::vector<Texts> mixesOf(const Names& names, const Rules& rules) {
  std::vector<Texts> mixes(1);
  for (const std::string& name : names) {
    std::vector<Texts> longer;
    for (const std::string& text : rules.possibleTexts(name)) {
      if (text.find('.') != std::string::npos || longer.size() + mixes.size() > kMaxMixes) return {};
      for (const Texts& mix : mixes) longer.emplace_back(mix).emplace(name, text);
    }
    mixes = std::move(longer);
  }
  return mixes;
}

const Report& reportOf(const Translation& patched) { return patched.report.value(); }

/// Whether an emulator that follows `report` also gives a shader with the report `other` all that it needs.
bool covers(const Report& report, const Report& other) {
  std::optional<Table> table = other.table;
  if (table && report.table) table->entries = std::max(table->entries, report.table->entries);
  const auto isListed = [&](const Texture& texture) {
    return texture.usage.empty() || std::ranges::any_of(report.textures, [&](const Texture& listed) {
             return listed.name == texture.name && listed.usage.hasAll(texture.usage) &&
                    listed.reason == texture.reason && (!texture.slot || listed.slot == texture.slot);
           });
  };
  return (!table || table == report.table) && other.reason == report.reason &&
         std::ranges::all_of(other.textures, isListed);
}

/// The patched forms of a shader, each with the #if condition under which it applies.
class Branches {
public:
  void add(const Texts& mix, const std::string& glsl) {
    std::string condition;
    for (const auto& [name, text] : mix) condition += (condition.empty() ? "" : " && ") + name + " == " + text;
    const Parts parts = splitAtVersion(glsl);
    version_ = parts.version;
    std::string& conditions = conditions_[parts.body];
    conditions += (conditions.empty() ? "" : " || ") + condition;
  }

  [[nodiscard]] bool empty() const { return conditions_.empty(); }

  /// The whole file: each patched form under its #if, and the original under #else. The original serves an emulator
  /// that doesn't define RENDERSCALE, such as Cemu itself, which binds no scale table. It also serves the API that
  /// wasn't patched, and the mixes with which the shader needs no patch.
  [[nodiscard]] std::string beside(const std::string& original, bool isForVulkan, const Fixed& fixed) const {
    const Parts parts = splitAtVersion(original);
    std::string text = parts.comments + version_;
    text += "// Patched by renderscale. An emulator that binds the scale table defines RENDERSCALE to get this code.\n";
    if (!fixed.variables.empty()) text += "// Whichever presets are picked, it has " + fixed.description() + ".\n";
    const char* directive = "#if ";
    for (const auto& [code, conditions] : conditions_) {
      text += std::exchange(directive, "#elif ") + std::string(kGuard) + (isForVulkan ? "" : "!") + "defined(VULKAN)";
      text += (conditions.empty() ? "" : " && (" + conditions + ')') + '\n' + code + '\n';
    }
    return text + std::string(kBeforeOriginal) + parts.body + "\n#endif\n";
  }

private:
  std::string version_;
  std::map<std::string, std::string> conditions_;  ///< for each patched text, the mixes that give it
};

}  // namespace

std::string Fixed::description() const {
  std::string text;
  for (const auto& [name, value] : variables) text += (text.empty() ? "" : ", ") + name + " = " + value;
  for (const std::string& preset : presets)
    text += (&preset == presets.data() ? ", by the preset '" : " and '") + preset + "'";
  std::erase(text, '$');
  return printable(text);
}

PackShader::PackShader(const std::string& path, std::string bytes, const std::vector<std::string>& presets)
    : rulesPath_(fs::path(path).replace_filename(kRulesName).string()),
      bytes_(std::move(bytes)),
      source_(sourceText(bytes_)),
      names_(variablesIn(source_)) {
  if (names_.empty()) return;
  if (!fs::exists(rulesPath_))
    throw std::runtime_error("uses " + *names_.begin() + ", but there is no rules.txt beside it to give the value");
  const Values& values = rules_.emplace(rulesPath_, presets).values();
  for (const std::string& name : names_) {
    if (!values.contains(name))
      throw TranslateError(rules_->warnings() + path + ": error: uses " + name + ", to which " + rulesPath_ +
                           " gives no value\n");
    texts_[name] = values.at(name).text();
  }
}

/// Packs from before Cemu had Vulkan name no descriptor sets.
Environment PackShader::environment() const {
  const size_t original = source_.find(kBeforeOriginal);
  const std::vector<std::string_view> words =
      wordsOf(std::string_view(source_).substr(original == std::string::npos ? 0 : original));
  const bool knowsVulkan = std::ranges::count(words, "VULKAN") + std::ranges::count(words, "set") > 0;
  return knowsVulkan ? Environment::Vulkan11 : Environment::OpenGl;
}

Fixed PackShader::fix(const Names& names) const {
  Fixed fixed;
  for (const std::string& name : names) fixed.variables[name] = texts_.at(name);
  if (rules_) fixed.presets = rules_->presetsBehind(names);
  return fixed;
}

Converted PackShader::convertAlone(Translator& translator, const TranslateOptions& conversion) const {
  Translation translation = translator.translate(text(), conversion);
  if (rules_) {
    translation.includes.push_back(rulesPath_);
    translation.warnings.insert(0, rules_->warnings());
  }
  return {std::move(translation), fix(names_)};
}

/// Patches the shader with the picked values written in for the `fixed` variables, while the others still follow the
/// player's presets. Returns nothing if that can't be done.
std::optional<Converted> PackShader::patchFixing(const Names& fixed, Translator& translator,
                                                 const TranslateOptions& conversion) const {
  const bool isForVulkan = conversion.environment != Environment::OpenGl;
  Converted result{{}, fix(fixed)};
  const std::string text = substitute(source_, result.fixed.variables);
  const Names tested = variablesTestedIn(text);
  Values carried;
  for (const std::string& name : variablesIn(text))
    if (rules_ && !tested.contains(name)) carried[name] = rules_->values().at(name);
  const std::string general = withStandIns(text, carried, isForVulkan);

  std::vector<Translation> all;
  Branches branches;
  for (const Texts& mix : rules_ ? mixesOf(tested, *rules_) : std::vector<Texts>(1)) {
    try {
      all.push_back(translator.translate(substitute(general, mix), conversion));
    } catch (const TranslateError&) {  // as when a variable stands where GLSL needs a number: "$taps.0"
      return std::nullopt;
    }
    // With fixed variables, even unchanged code gets a branch. The original would follow the player's presets, and
    // might need a patch with other values than these.
    if (reportOf(all.back()).changed || !fixed.empty()) branches.add(mix, withoutStandIns(all.back().bytes, carried));
  }
  const auto widest = std::ranges::find_if(all, [&](const Translation& one) {
    return std::ranges::all_of(all, [&](const Translation& other) { return covers(reportOf(one), reportOf(other)); });
  });
  if (widest == all.end()) return std::nullopt;

  result.translation = *widest;
  Report& report = result.translation.report.value();
  for (const Translation& other : all) report.features |= reportOf(other).features;
  report.changed = !report.features.empty();
  result.translation.bytes = branches.empty() ? bytes_ : branches.beside(source_, isForVulkan, result.fixed);
  return result;
}

Converted PackShader::convertForPack(Translator& translator, const TranslateOptions& conversion) const {
  // The messages come from this run, since it compiles the author's own text, without stand-ins.
  Translation plain = convertAlone(translator, conversion).translation;
  if (!conversion.patch) {
    plain.bytes = bytes_;
    return {std::move(plain), {}};
  }
  if (source_.find(kGuard) != std::string::npos)
    throw std::runtime_error("has been patched already; patch the original pack");

  for (const Names& fixed : {Names(), variablesTestedIn(source_), names_}) {
    std::optional<Converted> result = patchFixing(fixed, translator, conversion);
    if (!result) continue;
    result->translation.includes = std::move(plain.includes);
    result->translation.warnings = std::move(plain.warnings);
    return std::move(*result);
  }
  throw std::logic_error("it compiled only once");
}

}  // namespace renderscale::cli::cemu
