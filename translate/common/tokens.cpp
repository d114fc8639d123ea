#include "translate/common/tokens.hpp"

#include <algorithm>
#include <charconv>

namespace renderscale::translate {
namespace {

bool isDecimalDigit(char c) { return c >= '0' && c <= '9'; }
bool isWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDecimalDigit(c) || c == '_';
}

size_t lengthThrough(std::string_view text, std::string_view end, size_t from) {
  return std::min(text.find(end, from), text.size() - end.size()) + end.size();
}

/// The length of the space, comment or directive that starts the text, or 0.
size_t gapLength(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) <= ' ') return 1;
  if (text[0] != '#' && text[0] != '/') return 0;
  if (text.starts_with("/*")) return lengthThrough(text, "*/", 2);
  return text[0] == '#' || text.starts_with("//") ? lengthThrough(text, "\n", 1) : 0;
}

size_t tokenLength(std::string_view text) {
  if (text.starts_with('"')) return lengthThrough(text, "\"", 1);
  if (text[0] == ':') return text.starts_with("::") ? 2 : 1;
  const bool isNumber = isDecimalDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDecimalDigit(text[1]));
  size_t length = 0;
  while (length < text.size() && (isWordCharacter(text[length]) || (isNumber && text[length] == '.'))) ++length;
  return std::max<size_t>(length, 1);
}

}  // namespace

Tokens tokensOf(std::string_view text) {
  Tokens tokens;
  while (!text.empty()) {
    const size_t gap = gapLength(text);
    if (gap == 0) tokens.push_back(text.substr(0, tokenLength(text)));
    text.remove_prefix(gap == 0 ? tokens.back().size() : gap);
  }
  return tokens;
}

bool isWord(std::string_view token) { return !token.empty() && isWordCharacter(token[0]) && !isDecimalDigit(token[0]); }

uint32_t numberIn(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_of("0123456789"), word.size()));
  uint32_t number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number;
}

size_t closingBracket(const Tokens& tokens, size_t open) {
  constexpr std::string_view kPairs = "()[]{}<>";
  const char opener = tokens[open][0];
  const char closer = kPairs[kPairs.find(opener) + 1];
  size_t depth = 0;
  for (size_t at = open; at < tokens.size(); ++at) {
    if (tokens[at][0] == opener) ++depth;
    if (tokens[at][0] == closer && --depth == 0) return at;
  }
  return tokens.size();
}

}  // namespace renderscale::translate
