#pragma once

#include <nlohmann/json.hpp>

namespace renderscale::cli {

/// What `status --json` prints, for people.
std::string statusTables(const nlohmann::ordered_json& programs);

}  // namespace renderscale::cli
