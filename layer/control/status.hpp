// The channel's answers. docs/cli.md describes the status.
#pragma once

#include "link.hpp"

namespace renderscale::control {

std::string statusAsJson(const Settings& settings, std::span<const Link* const> links);
/// The answer to a request that changes settings: an object, which has the key "error" if the request failed.
std::string outcomeAsJson(const std::optional<std::string>& error);

}  // namespace renderscale::control
