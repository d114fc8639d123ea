#include "translate/c_array.hpp"

#include <iomanip>
#include <sstream>

#include <renderscale/translate.hpp>

namespace renderscale {

std::string cIdentifier(std::string_view text) {
  const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
  const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::string identifier = text.empty() || isDigit(text.front()) ? "_" : "";
  for (const char c : text) identifier += isDigit(c) || isLetter(c) ? c : '_';
  return identifier;
}

std::string translate::cArray(const Words& words, std::string_view name) {
  constexpr size_t kWordsPerLine = 8;
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << "#pragma once\n\n#include <stdint.h>\n\nstatic const uint32_t " << cIdentifier(name) << "[] = {";
  text << std::hex << std::setfill('0');
  for (size_t i = 0; i < words.size(); ++i)
    text << (i % kWordsPerLine == 0 ? "\n    0x" : " 0x") << std::setw(8) << words[i] << ',';
  text << "\n};\n";
  return text.str();
}

}  // namespace renderscale
