#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace renderscale::translate {

/// Each token points into the source text, so its address tells where it stands.
using Tokens = std::vector<std::string_view>;

/// Splits source into words, numbers, strings, `::` and single signs. Comments and lines that start with # are left
/// out.
Tokens tokensOf(std::string_view text);

/// Whether the token is a name or a keyword.
bool isWord(std::string_view token);

/// The first number in the text, or 0: 3 for "t3" and for "space3".
uint32_t numberIn(std::string_view word);

/// The index of the bracket that closes the one at `open`, or the number of tokens if none does.
size_t closingBracket(const Tokens& tokens, size_t open);

}  // namespace renderscale::translate
