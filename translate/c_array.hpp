#pragma once

#include <string_view>

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// A C header that defines the words as an array.
std::string cArray(const Words& words, std::string_view name);

}  // namespace renderscale::translate
