// Why a shader could not be checked.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace renderscale::verify {

enum class Obstacle : uint8_t { OtherStage, Unsupported, Driver, Blank, Constant, NotANumber, Unsteady, Endless };

/// The stable name that JSON reports use.
constexpr std::string_view name(Obstacle obstacle) {
  constexpr std::array kNames{"other_stage", "unsupported",  "driver",   "blank",
                              "constant",    "not_a_number", "unsteady", "endless"};
  return kNames.at(static_cast<size_t>(obstacle));
}

/// Thrown for a shader that may well be valid, but can't be run here.
class Unrunnable : public std::runtime_error {
public:
  explicit Unrunnable(const std::string& why, Obstacle kind = Obstacle::Unsupported)
      : std::runtime_error(why), obstacle(kind) {}

  Obstacle obstacle;
};

}  // namespace renderscale::verify
