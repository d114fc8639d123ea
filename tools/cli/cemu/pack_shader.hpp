// A shader from one of Cemu's graphic packs: GLSL with $variables, whose values depend on the player's presets.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <renderscale/translate.hpp>

#include "rules.hpp"
#include "variables.hpp"

namespace renderscale::cli::cemu {

/// What an output holds of the pack's choices, in place of leaving them to the player.
struct Fixed {
  Texts variables;
  std::vector<std::string> presets;  ///< that gave them those values

  /// Such as "fxaa = 1, by the preset 'Anti-Aliasing=Normal'". It has no $, which Cemu would replace even in a comment.
  [[nodiscard]] std::string description() const;
};

struct Converted {
  Translation translation;
  Fixed fixed;
};

class PackShader {
public:
  /// Reads the rules.txt beside it, if it has variables. Throws if one has no value.
  PackShader(const std::string& path, std::string bytes, const std::vector<std::string>& presets);

  /// The API that Cemu would compile it for.
  [[nodiscard]] Environment environment() const;
  /// As Cemu would compile it with the picked presets.
  [[nodiscard]] std::string text() const { return substitute(source_, texts_); }

  /// Into a shader of its own, in which every variable is fixed.
  Converted convertAlone(Translator& translator, const TranslateOptions& conversion) const;
  /// Into a shader for the same pack, in which few or none are.
  Converted convertForPack(Translator& translator, const TranslateOptions& conversion) const;

private:
  [[nodiscard]] Fixed fix(const Names& names) const;
  std::optional<Converted> patchFixing(const Names& fixed, Translator& translator,
                                       const TranslateOptions& conversion) const;

  std::string rulesPath_;
  std::string bytes_;
  std::string source_;
  Names names_;
  std::optional<Rules> rules_;
  Texts texts_;
};

}  // namespace renderscale::cli::cemu
