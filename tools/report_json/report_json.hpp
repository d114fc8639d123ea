// Reports as JSON, in the form that docs/cli.md describes.
#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>
#include <renderscale/report.hpp>

namespace renderscale {

using Json = nlohmann::ordered_json;

/// Rises when a key is removed or changes its meaning.
inline constexpr int kReportFormat = 1;

enum class WithAccesses : bool { No, Yes };

Json toJson(const Report& report, WithAccesses accesses = WithAccesses::No);

/// Indented by two spaces, or on one line for an indent of -1. Bytes that aren't UTF-8 become U+FFFD.
std::string jsonText(const Json& json, int indent = 2);

/// A whole report file, for callers that don't want to compile nlohmann/json.hpp.
std::string reportText(const Report& report, WithAccesses accesses = WithAccesses::No);

}  // namespace renderscale
