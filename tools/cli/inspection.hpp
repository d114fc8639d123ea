#pragma once

#include <string>

#include <renderscale/report.hpp>

namespace renderscale::cli {

/// A report laid out for people. `variables` describes the values that a pack's shader was given, if any.
std::string inspectionTable(const std::string& input, const Report& report, const std::string& variables);

}  // namespace renderscale::cli
