#pragma once

#include <string>
#include <string_view>

#include <renderscale/translate.hpp>

namespace renderscale::translate {

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

/// "larger than the limit of 8 MiB".
std::string tooLarge(size_t limit);

}  // namespace renderscale::translate
