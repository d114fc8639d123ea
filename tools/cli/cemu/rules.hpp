// The variables and presets in the rules.txt of one of Cemu's graphic packs.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "expression.hpp"

namespace renderscale::cli::cemu {

inline constexpr std::string_view kRulesName = "rules.txt";

/// A choice that the player makes: one preset from each category.
struct Preset {
  std::string category;
  std::string name;
  std::string condition;  ///< Cemu offers the preset only while this holds
  bool isDefault = false;
  Values values;
  bool isActive = false;
  bool isOffered = true;

  /// As --preset takes it.
  [[nodiscard]] std::string fullName() const { return category.empty() ? name : category + '=' + name; }
};

class Rules {
public:
  /// Reads the file. In each category it picks the preset that `wanted` names, or else the one that Cemu would. Throws
  /// TranslateError, which names the line.
  Rules(std::string path, const std::vector<std::string>& wanted);

  /// The variables' values with the picked presets.
  [[nodiscard]] const Values& values() const { return values_; }
  /// Each value that [Default] or any preset gives the variable, as Cemu would write it into a shader.
  [[nodiscard]] std::set<std::string> possibleTexts(std::string_view variable) const;
  /// The full names of the picked presets, from those categories that set any of these variables.
  [[nodiscard]] std::vector<std::string> presetsBehind(const std::set<std::string>& variables) const;
  [[nodiscard]] const std::string& warnings() const { return warnings_; }

private:
  struct Section;

  [[nodiscard]] std::vector<Section> readSections() const;
  [[nodiscard]] Values valuesIn(const Section& section) const;
  void addPreset(const Section& section);
  void pickPresets(const std::vector<std::string>& wanted);
  void pickIn(const std::string& category, const std::vector<std::string>& wanted);
  void updateOffers();
  [[nodiscard]] Values activeValues() const;

  std::string path_;
  Values defaults_;
  std::vector<Preset> presets_;
  Values values_;
  std::string warnings_;
};

}  // namespace renderscale::cli::cemu
