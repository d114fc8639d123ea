#include "flags.hpp"

#include <locale>
#include <sstream>
#include <stdexcept>

#include "../files.hpp"

namespace renderscale::cli {
namespace {

constexpr size_t kMaxPngBytes = size_t{256} << 20;

std::runtime_error expected(const std::string& flag, const std::string& form, const std::string& value) {
  return std::runtime_error(flag + ": expected " + form + ", not '" + value + "' (see --help)");
}

/// The numbers between the separators. Empty unless all parts are numbers.
std::vector<double> splitNumbers(const std::string& text, char separator) {
  std::vector<double> numbers;
  std::istringstream parts(text + separator);
  for (std::string part; std::getline(parts, part, separator);) {
    std::istringstream stream(part == "true" ? "1" : part == "false" ? "0" : part);
    stream.imbue(std::locale::classic());
    if (!(stream >> numbers.emplace_back()) || !stream.eof()) return {};
  }
  return numbers;
}

float scaleIn(const std::string& value) {
  const std::vector<double> numbers = splitNumbers(value, ',');
  if (numbers.size() != 1 || numbers[0] < kMinScale || numbers[0] > kMaxScale)
    throw expected("--scale", "a number from 0.25 to 16", value);
  return static_cast<float>(numbers[0]);
}

Extent sizeIn(const std::string& value) {
  const std::vector<double> sides = splitNumbers(value, 'x');
  const auto isSide = [](double side) { return side >= 1 && side <= verify::kLongestSide && side == std::floor(side); };
  if (sides.size() != 2 || !std::ranges::all_of(sides, isSide))
    throw expected("--size", "a size such as 320x240, up to " + std::to_string(verify::kLongestSide), value);
  return {static_cast<uint32_t>(sides[0]), static_cast<uint32_t>(sides[1])};
}

std::string nameIn(const std::string& value) { return value.substr(0, value.find('=')); }

std::string afterName(const std::string& value) {
  return value.substr(std::min(value.size(), nameIn(value).size() + 1));
}

verify::GivenTexture textureIn(const std::string& value) {
  const std::string file = fileOfTexture(value);
  if (nameIn(value).empty() || file.empty()) throw expected("--texture", "NAME=FILE", value);
  try {
    return {nameIn(value), verify::decodePng(readInput(file, kMaxPngBytes))};
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file + ": " + error.what());
  }
}

verify::GivenUniform uniformIn(const std::string& value) {
  verify::GivenUniform uniform{nameIn(value), splitNumbers(afterName(value), ',')};
  if (uniform.name.empty() || uniform.values.empty()) throw expected("--uniform", "NAME=NUMBER,...", value);
  return uniform;
}

}  // namespace

std::string fileOfTexture(const std::string& value) { return afterName(value); }

verify::Settings settingsOf(const Command& command) {
  const VerifyFlags& flags = command.verify;
  if (command.output == "-/") throw std::runtime_error("-o must name a folder for the pictures");
  verify::Settings settings{.wantsPictures = !command.output.empty()};
  if (!flags.scale.empty()) settings.scale = scaleIn(flags.scale);
  if (!flags.size.empty()) settings.size = sizeIn(flags.size);
  for (const std::string& value : flags.textures) {
    if (std::ranges::count(settings.textures, nameIn(value), &verify::GivenTexture::name) > 0)
      throw std::runtime_error("--texture " + nameIn(value) + " is given twice");
    settings.textures.push_back(textureIn(value));
  }
  for (const std::string& value : flags.uniforms) settings.uniforms.push_back(uniformIn(value));
  return settings;
}

}  // namespace renderscale::cli
