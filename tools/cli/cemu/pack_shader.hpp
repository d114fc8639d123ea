// A shader from one of Cemu's graphic packs: GLSL with $variables, whose values depend on the player's presets.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <renderscale/translate.hpp>

#include "rules.hpp"
#include "variables.hpp"

namespace renderscale::cli::cemu {

/// The variables whose values are written into an output, so that the player's presets no longer change them.
struct Fixed {
  Texts variables;
  std::vector<std::string> presets;  ///< the presets that gave those values

  /// Such as "fxaa = 1, by the preset 'Anti-Aliasing=Normal'". It has no $, which Cemu would replace even in a comment.
  [[nodiscard]] std::string description() const;
};

struct Converted {
  Translation translation;
  Fixed fixed;
};

class PackShader {
public:
  /// If the shader has variables, this reads the rules.txt in its folder. Throws if a variable has no value.
  PackShader(const std::string& path, std::string bytes, const std::vector<std::string>& presets);

  /// The API that Cemu would compile the shader for.
  [[nodiscard]] Environment environment() const;
  /// The source as Cemu would compile it, with the picked presets' values in place of the variables.
  [[nodiscard]] std::string text() const { return substitute(source_, texts_); }

  /// Converts to a shader that is no longer part of a pack, so every variable is fixed.
  Converted convertAlone(Translator& translator, const TranslateOptions& conversion) const;
  /// Converts to a shader for the same pack. If it can, it fixes no variable; else those that an #if tests; else all.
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
