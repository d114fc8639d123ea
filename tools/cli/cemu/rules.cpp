#include "rules.hpp"

#include <strings.h>

#include <algorithm>
#include <sstream>

#include <renderscale/translate.hpp>

#include "../files.hpp"

namespace renderscale::cli::cemu {
namespace {

bool equalButForCase(const std::string& a, const std::string& b) { return strcasecmp(a.c_str(), b.c_str()) == 0; }

std::string trimmed(std::string text) {
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

/// A comment begins with # or ;, outside of quotes.
std::string withoutComment(const std::string& line) {
  bool isQuoted = false;
  const auto beginsComment = [&](char c) {
    isQuoted ^= c == '"';
    return !isQuoted && (c == '#' || c == ';');
  };
  return {line.begin(), std::ranges::find_if(line, beginsComment)};
}

bool isNamedIn(const std::vector<std::string>& wanted, const Preset& preset) {
  return std::ranges::count(wanted, preset.name) + std::ranges::count(wanted, preset.fullName()) > 0;
}

}  // namespace

struct Rules::Section {
  struct Setting {
    size_t line;
    std::string key;
    std::string text;
  };

  std::string name;
  std::vector<Setting> settings{};

  /// Empty if the key is missing.
  [[nodiscard]] std::string operator[](const std::string& key) const {
    const auto found = std::ranges::find_if(settings, [&](const Setting& s) { return equalButForCase(s.key, key); });
    return found == settings.end() ? "" : found->text;
  }
};

Rules::Rules(std::string path, const std::vector<std::string>& wanted) : path_(std::move(path)) {
  for (const Section& section : readSections()) {
    if (equalButForCase(section.name, "Default")) defaults_ = valuesIn(section);
    if (equalButForCase(section.name, "Preset")) addPreset(section);
  }
  for (Preset& preset : presets_) {
    for (auto& [name, value] : preset.values)
      if (defaults_.contains(name)) value.isInteger = defaults_[name].isInteger;
  }
  pickPresets(wanted);
  values_ = activeValues();
}

/// Like Cemu, it passes over lines that are neither a heading nor a setting.
std::vector<Rules::Section> Rules::readSections() const {
  std::istringstream lines;
  try {
    const std::string bytes = readInput(path_, kMaxSourceBytes);
    if (bytes.size() > kMaxSourceBytes) throw std::runtime_error("the file is too long");
    lines.str(sourceText(bytes));
  } catch (const std::runtime_error& error) {
    throw TranslateError(path_ + ": error: " + error.what() + '\n');
  }
  std::vector<Section> sections;
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    line = trimmed(withoutComment(line));
    if (line.starts_with('[')) {
      sections.push_back({line.substr(1, line.find(']') - 1)});
    } else if (const size_t equals = line.find('='); equals != std::string::npos && !sections.empty()) {
      std::string text = trimmed(line.substr(equals + 1));
      if (text.size() > 1 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
      const std::string key = trimmed(line.substr(0, equals));
      if (key.find(' ') == std::string::npos) sections.back().settings.push_back({number, key, text});
    }
  }
  return sections;
}

/// An expression sees only the variables above it in its own section. If a variable is set twice, shaders get the first
/// value, and later expressions the second.
Values Rules::valuesIn(const Section& section) const {
  Values values;
  Values latest;
  for (const auto& [line, key, text] : section.settings) {
    if (!key.starts_with('$')) continue;
    const std::string name = key.substr(0, key.find(':'));
    try {
      latest[name] = {evaluate(text, latest, Arithmetic::Real), key.ends_with(":int")};
    } catch (const std::runtime_error& error) {
      throw TranslateError(path_ + ':' + std::to_string(line) + ": error: " + name + " = " + text + ": " +
                           error.what() + '\n');
    }
    values.emplace(name, latest[name]);
  }
  return values;
}

void Rules::addPreset(const Section& section) try {
  if (section["name"].empty()) return;
  const std::string category = section["category"];
  presets_.push_back({category, section["name"], category.empty() ? "" : section["condition"],
                      std::strtol(section["default"].c_str(), nullptr, 0) != 0, valuesIn(section)});
} catch (const TranslateError& error) {
  std::string message = error.what();
  message.replace(message.find("error", path_.size()), 5, "warning");
  warnings_ += message.insert(message.size() - 1, "; Cemu leaves this preset out, and so do we");
}

void Rules::pickPresets(const std::vector<std::string>& wanted) {
  std::vector<std::string> categories;
  std::string all;
  for (const Preset& preset : presets_) {
    if (std::ranges::count(categories, preset.category) == 0) categories.push_back(preset.category);
    all += "\n  " + preset.fullName();
  }
  for (const std::string& name : wanted) {
    std::set<std::string> matched;
    for (const Preset& preset : presets_)
      if (isNamedIn({name}, preset)) matched.insert(preset.category);
    if (matched.size() == 1) continue;
    throw TranslateError(path_ +
                         ": error: " + (matched.empty() ? "no preset is" : "presets of several categories are") +
                         " named '" + name + "'; --preset takes" + (all.empty() ? " none here" : all) + '\n');
  }
  // Conditions depend on the picks, and picks on the conditions. So the first round picks as if every preset were on
  // offer, and the second replaces the picks that the conditions then rule out.
  for (int round = 0; round < 2; ++round) {
    for (const std::string& category : categories) pickIn(category, wanted);
    updateOffers();
  }
  for (const std::string& name : wanted) {
    const auto isPicked = [&](const Preset& preset) { return preset.isActive && isNamedIn({name}, preset); };
    if (std::ranges::any_of(presets_, isPicked)) continue;
    throw TranslateError(path_ + ": error: the preset '" + name +
                         "' can't be picked together with the others; see its category and its condition\n");
  }
}

/// Picks one of the category's presets that are on offer: the wanted one, else the one already picked, else the
/// default, else the first. With none on offer, the pick stays.
void Rules::pickIn(const std::string& category, const std::vector<std::string>& wanted) {
  const auto rank = [&](const Preset& preset) {
    const bool competes = preset.category == category && preset.isOffered;
    return std::array{competes, isNamedIn(wanted, preset), preset.isActive, preset.isDefault};
  };
  const auto best = std::ranges::max_element(presets_, {}, rank);
  if (!rank(*best)[0]) return;
  for (Preset& preset : presets_)
    if (preset.category == category) preset.isActive = &preset == &*best;
}

void Rules::updateOffers() {
  for (Preset& preset : presets_) {
    try {
      preset.isOffered = preset.condition.empty() || evaluate(preset.condition, activeValues(), Arithmetic::Whole) != 0;
    } catch (const std::runtime_error&) {
      preset.isOffered = false;  // as in Cemu
    }
  }
}

/// A variable takes its value from a picked preset that is on offer, else from another picked one, else from [Default].
Values Rules::activeValues() const {
  Values values;
  for (const bool isOffered : {true, false}) {
    for (const Preset& preset : presets_)
      if (preset.isActive && preset.isOffered == isOffered) values.insert(preset.values.begin(), preset.values.end());
  }
  values.insert(defaults_.begin(), defaults_.end());
  return values;
}

std::set<std::string> Rules::possibleTexts(std::string_view variable) const {
  std::set<std::string> texts;
  const auto add = [&](const Values& values) {
    if (const auto found = values.find(variable); found != values.end()) texts.insert(found->second.text());
  };
  add(defaults_);
  for (const Preset& preset : presets_) add(preset.values);
  return texts;
}

std::vector<std::string> Rules::presetsBehind(const std::set<std::string>& variables) const {
  std::set<std::string> categories;
  for (const Preset& preset : presets_) {
    const auto isSet = [&](const std::string& variable) { return preset.values.contains(variable); };
    if (std::ranges::any_of(variables, isSet)) categories.insert(preset.category);
  }
  std::vector<std::string> names;
  for (const Preset& preset : presets_)
    if (preset.isActive && categories.contains(preset.category)) names.push_back(preset.fullName());
  return names;
}

}  // namespace renderscale::cli::cemu
