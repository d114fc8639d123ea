#include "translate/c_array.hpp"

#include <renderscale/translate.hpp>

namespace renderscale {

std::string translate::cArray(const Words& words, std::string_view name) {
  constexpr size_t kWordsPerLine = 8;
  std::string text = "#pragma once\n\n#include <stdint.h>\n\nstatic const uint32_t " + cIdentifier(name) + "[] = {";
  for (size_t i = 0; i < words.size(); ++i) {
    text += i % kWordsPerLine == 0 ? "\n    0x" : " 0x";
    for (int shift = 28; shift >= 0; shift -= 4) text += "0123456789abcdef"[words[i] >> shift & 15];
    text += ',';
  }
  text += "\n};\n";
  return text;
}

}  // namespace renderscale
