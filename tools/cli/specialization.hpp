#pragma once

#include <optional>
#include <string_view>

#include <renderscale/patch.hpp>

namespace renderscale::cli {

/// Reads "3=true", "3=-7", "3=0xff" or "3=2.5". The spelling picks the type: 2 is an integer, and 2.0 a float.
std::optional<Specialization> parseSpecialization(std::string_view text);

}  // namespace renderscale::cli
