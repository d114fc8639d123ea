#pragma once

#include <string>

#include <renderscale/report.hpp>

namespace renderscale::cli {

/// A report laid out for people.
std::string inspectionTable(const std::string& input, const Report& report);

}  // namespace renderscale::cli
