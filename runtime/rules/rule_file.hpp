// What a rule file says, and the reading of one.
#pragma once

#include <string>
#include <variant>

#include <renderscale/policy.hpp>

namespace renderscale::rules {

/// Any of these, or anything at all if there are none.
template <class T>
struct AnyOf : std::vector<T> {
  [[nodiscard]] bool admits(T value) const { return this->empty() || std::ranges::find(*this, value) != this->end(); }
};

struct TextureRule {
  std::optional<Extent> size;
  AnyOf<uint32_t> formats;
  AnyOf<uint64_t> drawnBy;

  std::optional<Scale> scale;
  std::optional<float> mipBias;
};

struct ShaderRule {
  AnyOf<uint64_t> hashes;

  Flags<Feature> disable;
  Flags<Feature> enable;
};

struct RuleFile {
  std::vector<TextureRule> textures;
  std::vector<ShaderRule> shaders;
};

struct Mistake {
  uint32_t line = 1;
  std::string message;
};

inline constexpr size_t kMaxFileBytes = 1 << 20;

/// The rules, or the first mistake.
std::variant<RuleFile, Mistake> parse(std::string_view text);

}  // namespace renderscale::rules
