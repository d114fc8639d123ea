#pragma once

#include <string>
#include <string_view>

#include <renderscale/translate.hpp>

namespace renderscale::translate {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

/// "larger than the limit of 8 MiB".
std::string tooLarge(size_t limit);

}  // namespace renderscale::translate
