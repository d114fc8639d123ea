#include "tools/verify/uniforms.hpp"

#include <bit>
#include <cstring>
#include <stdexcept>

#include "tools/verify/texels.hpp"

namespace renderscale::verify {
namespace {

/// The member's own name in lower case.
std::string shortName(const Member& member) {
  std::string name = member.name.substr(member.name.rfind('.') + 1);
  for (char& letter : name) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return name;
}

/// `SourceSize` is the size of the texture `Source`, if the user gave one.
Extent sizeMeantBy(const Member& member, Extent size, const Settings& settings) {
  for (const GivenTexture& texture : settings.textures)
    if (isNamed(member, texture.name + "Size")) return texture.picture.size;
  return size;
}

/// The values that a member's type and name suggest, such as the identity for a matrix, or the picture's size for
/// `resolution`. They repeat to fill the member. Empty if nothing is suggested.
std::vector<double> suggested(const Member& member, const Guess& guess, Extent size) {
  if (member.columns > 1) {
    std::vector<double> identity(size_t{member.rows} * member.columns);
    for (uint32_t i = 0; i < std::min(member.rows, member.columns); ++i) identity[size_t{i} * (member.rows + 1)] = 1;
    return identity;
  }
  const std::string name = shortName(member);
  const auto has = [&](auto... parts) { return ((name.find(parts) != std::string::npos) || ...); };
  const bool isReal = member.scalar == Scalar::Float;
  const bool isInverse = isReal && has("inv", "rcp", "recip", "reverse", "texel", "pixelsize", "pixel_size");
  const double width = isInverse ? 1.0 / size.width : size.width;
  const double height = isInverse ? 1.0 / size.height : size.height;
  if (member.rows > 1 && (guess.sizes || has("size", "resolution", "dim", "extent", "screen", "texel"))) {
    std::vector<double> sizes{width, height, isReal ? 1 / width : width, isReal ? 1 / height : height};
    sizes.resize(member.rows);
    return sizes;
  }
  if (member.rows > 1 && has("scale")) return {1};
  if (member.rows > 1 && has("offset", "origin")) return {0};
  // A lone float named `width` is mostly that of a line or a border, so it needs a further hint to get the picture's.
  const bool isOfPicture = !isReal || guess.sizes || has("screen", "tex", "image", "view", "target", "source");
  if (member.rows == 1 && isOfPicture && has("width")) return {width};
  if (member.rows == 1 && isOfPicture && has("height")) return {height};
  return {};
}

uint16_t halfBits(float value) { return static_cast<uint16_t>((value < 0 ? 0x8000 : 0) | smallFloatBits(value, 10)); }

void store(std::byte* place, const Member& member, double value) {
  const auto put = [&](auto number) { std::memcpy(place, &number, sizeof number); };
  if (member.scalar == Scalar::Float) {
    const auto single = static_cast<float>(value);
    return member.bits == 16 ? put(halfBits(single)) : member.bits == 32 ? put(single) : put(value);
  }
  const auto whole = static_cast<int64_t>(value);
  if (member.bits == 8) return put(static_cast<uint8_t>(whole));
  if (member.bits == 16) return put(static_cast<uint16_t>(whole));
  member.bits == 32 ? put(static_cast<uint32_t>(whole)) : put(whole);
}

void checkGiven(const Member& member, const GivenUniform& given) {
  const auto refuse = [&](const std::string& why) { throw std::runtime_error("--uniform " + given.name + ": " + why); };
  if (!member.inUnsizedArray && member.offsets.size() % given.values.size() != 0) {
    refuse("it holds " + std::to_string(member.offsets.size()) + (member.offsets.size() == 1 ? " number" : " numbers") +
           ", not " + std::to_string(given.values.size()));
  }
  if (member.scalar == Scalar::Float) return;
  // The values were read as doubles, so a 64-bit integer is limited to the 53 bits that a double holds exactly.
  const double end = std::ldexp(1.0, static_cast<int>(std::min(member.bits, 53U)) - (member.scalar == Scalar::Int));
  const double least = member.scalar == Scalar::Int ? -end : 0;
  for (const double value : given.values) {
    if (value != std::floor(value) || value < least || value >= end) {
      refuse("it holds whole numbers from " + std::to_string(std::llround(least)) + " to " +
             std::to_string(std::llround(end - 1)));
    }
  }
}

double guessed(const Member& member, const Guess& guess, uint32_t offset) {
  const float chance = noise(offset);
  if (member.inUnsizedArray) return member.scalar == Scalar::Float ? chance : std::floor(chance * 16);
  const float real = std::lerp(guess.leastReal, guess.mostReal, chance);
  if (member.scalar == Scalar::Float) return real;
  const bool isRegister = guess.registers && member.bits == 32 && member.isArray();
  return isRegister ? std::bit_cast<int32_t>(real) : guess.whole;
}

}  // namespace

float noise(uint32_t seed) {
  constexpr uint32_t kGoldenRatio = 0x9E3779B9;
  for (int round = 0; round < 3; ++round) seed = ((seed ^ seed >> 15) + 1) * kGoldenRatio;
  return static_cast<float>(seed >> 8) * 0x1p-24F;
}

bool isNamed(const Member& member, const std::string& given) { return ('.' + member.name).ends_with('.' + given); }

Bytes makeUpBlock(const Block& block, const Guess& guess, Extent size, const Settings& settings) {
  Bytes bytes(block.bytes);
  const auto fill = [&](const Member& member, const std::vector<double>& values) {
    for (size_t i = 0; const uint32_t offset : member.offsets)
      store(&bytes[offset], member, values.empty() ? guessed(member, guess, offset) : values[i++ % values.size()]);
  };
  for (const Member& member : block.members)
    fill(member, suggested(member, guess, sizeMeantBy(member, size, settings)));
  for (const GivenUniform& given : settings.uniforms) {
    for (const Member& member : block.members) {
      if (!isNamed(member, given.name)) continue;
      checkGiven(member, given);
      fill(member, given.values);
    }
  }
  return bytes;
}

Bytes makeUpTexelBuffer(Scalar scalar) {
  Bytes bytes(size_t{64} << 10);  // every device allows a texel buffer of 65,536 texels
  const Member texels{.name = {}, .scalar = scalar, .inUnsizedArray = true, .offsets = {}};
  for (uint32_t offset = 0; offset < bytes.size(); offset += sizeof(uint32_t))
    store(&bytes[offset], texels, guessed(texels, kGuesses[0], offset));
  return bytes;
}

}  // namespace renderscale::verify
