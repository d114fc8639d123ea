#pragma once

#include <string>
#include <string_view>

#include <renderscale/translate.hpp>

namespace renderscale::translate {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Whether the language is SPIR-V in one of its forms.
inline bool isSpirv(Language language) {
  return language == Language::Spirv || language == Language::Assembly || language == Language::CArray;
}

std::string upperCase(std::string text);

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

/// "blur.frag: warning: ...", as a whole line.
inline std::string warningLine(const std::string& path, const std::string& sentence) {
  return path + ": warning: " + sentence + '\n';
}

/// "larger than the limit of 8 MiB".
std::string tooLarge(size_t limit);

}  // namespace renderscale::translate
