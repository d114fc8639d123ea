#include "translate/common/source_text.hpp"

#include <cctype>
#include <stdexcept>

namespace renderscale {

std::string sourceText(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  // glslang would take a zero byte for an unknown token, and SPIRV-Tools for the end of the text.
  if (bytes.find('\0') != std::string_view::npos)
    throw std::runtime_error("holds zero bytes, so it is binary or UTF-16; text must be UTF-8");
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  return translate::replaceAll(translate::replaceAll(bytes, "\r\n", "\n"), "\r", "\n");
}

std::string cIdentifier(std::string_view text) {
  const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
  const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::string identifier = text.empty() || isDigit(text.front()) ? "_" : "";
  for (const char c : text) identifier += isDigit(c) || isLetter(c) ? c : '_';
  return identifier;
}

std::string translate::replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string translate::upperCase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

std::string translate::tooLarge(size_t limit) {
  return "larger than the limit of " + std::to_string(limit >> 20) + " MiB";
}

}  // namespace renderscale
