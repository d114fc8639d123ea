#pragma once

#include <nlohmann/json.hpp>

namespace renderscale::cli {

/// Turns the JSON that `status --json` prints into tables for people.
std::string statusTables(const nlohmann::ordered_json& programs);

}  // namespace renderscale::cli
