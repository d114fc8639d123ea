#include "words.hpp"

#include <algorithm>
#include <cctype>

namespace renderscale::cli {

bool isNameCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::vector<std::string_view> wordsOf(std::string_view source) {
  std::vector<std::string_view> words;
  for (size_t length = 0; !source.empty(); source.remove_prefix(std::min(length, source.size()))) {
    length = 1;
    if (source.starts_with("//")) {
      length = source.find('\n');
    } else if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size()) + 2;
    } else if (source.starts_with("\\\n")) {
      length = 2;
    } else if (source[0] == '\n' || std::isspace(static_cast<unsigned char>(source[0])) == 0) {
      const bool isName = source[0] == '$' || isNameCharacter(source[0]);
      while (isName && length < source.size() && isNameCharacter(source[length])) ++length;
      words.push_back(source.substr(0, length));
    }
  }
  return words;
}

}  // namespace renderscale::cli
