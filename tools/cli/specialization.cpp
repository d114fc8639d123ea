#include "specialization.hpp"

#include <bit>
#include <charconv>
#include <locale>
#include <sstream>

namespace renderscale::cli {
namespace {

template <class Integer>
std::optional<uint32_t> integerBits(std::string_view text, int base = 10) {
  Integer number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return static_cast<uint32_t>(number);
}

/// This uses a stream, since not every standard library has from_chars() for floats.
std::optional<uint32_t> floatBits(std::string_view text) {
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  float number = 0;
  if (!(stream >> std::noskipws >> number) || !stream.eof()) return std::nullopt;
  return std::bit_cast<uint32_t>(number);
}

std::optional<uint32_t> bitsOf(std::string_view text) {
  if (text == "true") return 1;
  if (text == "false") return 0;
  if (text.starts_with("0x")) return integerBits<uint32_t>(text.substr(2), 16);
  if (text.find_first_of(".eE") != std::string_view::npos) return floatBits(text);
  return text.starts_with('-') ? integerBits<int32_t>(text) : integerBits<uint32_t>(text);
}

}  // namespace

std::optional<Specialization> parseSpecialization(std::string_view text) {
  const size_t sign = text.find('=');
  if (sign == std::string_view::npos) return std::nullopt;
  const std::optional<uint32_t> id = integerBits<uint32_t>(text.substr(0, sign));
  const std::optional<uint32_t> value = bitsOf(text.substr(sign + 1));
  if (!id || !value) return std::nullopt;
  return Specialization{*id, *value};
}

}  // namespace renderscale::cli
