#include <renderscale/game_rules.hpp>

#include <fstream>

#include "runtime/rules/rule_file.hpp"

namespace renderscale {
namespace {

bool isWritten(const BoundTexture& bound, const Pass& pass) {
  return std::ranges::any_of(pass.shaders, [&](const Report* shader) {
    return std::ranges::any_of(shader->textures, [&](const Texture& texture) {
      return texture.set == bound.set && texture.binding == bound.binding &&
             texture.usage.hasAny({Usage::Write, Usage::Atomic});
    });
  });
}

}  // namespace

struct GameRules::State {
  /// What the rules have made of one texture. Of those that have ever matched it, the last in the file counts, so a
  /// texture that two shaders draw doesn't go back and forth.
  struct Matched {
    uint32_t generation = 0;  ///< the texture's
    uint64_t file = 0;        ///< the count of files that had been read
    size_t scaleRule = 0;     ///< counted from 1
    size_t biasRule = 0;
  };

  /// `drawers` is empty unless the pass writes the texture, and some rule names one of its shaders.
  void match(const Policy& policy, TextureId id, std::span<const uint64_t> drawers) {
    if (drawers.empty() && find(id) != nullptr) return;
    const std::optional<TextureInfo> info = policy.info(id);
    if (!info) return;
    textures.resize(std::max<size_t>(textures.size(), id.index + 1));
    Matched& matched = textures[id.index];
    const bool hadScale = matched.generation == id.generation && matched.scaleRule != 0;
    const bool isNew = find(id) == nullptr;
    if (isNew) matched = {id.generation, filesRead};

    const size_t before = matched.scaleRule;
    for (size_t number = 1; number <= file.textures.size(); ++number) {
      const rules::TextureRule& rule = file.textures[number - 1];
      const bool isDrawn = std::ranges::any_of(drawers, [&](uint64_t hash) { return rule.drawnBy.admits(hash); });
      if (rule.size.value_or(info->size) != info->size || !rule.formats.admits(info->format)) continue;
      if (!rule.drawnBy.empty() && !isDrawn) continue;
      if (rule.scale) matched.scaleRule = std::max(matched.scaleRule, number);
      if (rule.mipBias) matched.biasRule = std::max(matched.biasRule, number);
    }
    if (matched.scaleRule != before) {
      overrides.push_back({id, file.textures[matched.scaleRule - 1].scale});
    } else if (isNew && hadScale) {
      overrides.push_back({id, std::nullopt});
    }
  }

  /// Null unless today's rules have seen the texture.
  [[nodiscard]] const Matched* find(TextureId id) const {
    const Matched* matched = id.index < textures.size() ? &textures[id.index] : nullptr;
    return matched != nullptr && matched->generation == id.generation && matched->file == filesRead ? matched : nullptr;
  }

  rules::RuleFile file;
  uint64_t filesRead = 0;
  std::vector<uint64_t> namedDrawers;  ///< sorted
  std::vector<Matched> textures;       ///< by TextureId::index
  std::vector<Override> overrides;
};

uint64_t shaderHash(std::span<const std::byte> shader) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const std::byte byte : shader) hash = (hash ^ static_cast<uint64_t>(byte)) * 0x100000001B3;
  return hash;
}

GameRules::GameRules() : state_(std::make_unique<State>()) {}
GameRules::GameRules(GameRules&&) noexcept = default;
GameRules& GameRules::operator=(GameRules&&) noexcept = default;
GameRules::~GameRules() = default;

std::optional<std::string> GameRules::load(const std::filesystem::path& file) {
  const std::u8string utf8 = file.u8string();
  const std::string name(utf8.begin(), utf8.end());
  std::ifstream stream(file, std::ios::binary);
  std::string text(rules::kMaxFileBytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (!stream.is_open() || stream.bad()) return name + ":1: error: can't read the file";
  text.resize(static_cast<size_t>(stream.gcount()));
  return read(text, name);
}

std::optional<std::string> GameRules::read(std::string_view text, std::string_view name) {
  auto parsed = rules::parse(text);
  if (const auto* mistake = std::get_if<rules::Mistake>(&parsed))
    return std::string(name) + ':' + std::to_string(mistake->line) + ": error: " + mistake->message;
  State& state = *state_;
  state.file = std::get<rules::RuleFile>(std::move(parsed));
  ++state.filesRead;
  state.namedDrawers.clear();
  for (const rules::TextureRule& rule : state.file.textures)
    state.namedDrawers.insert(state.namedDrawers.end(), rule.drawnBy.begin(), rule.drawnBy.end());
  std::ranges::sort(state.namedDrawers);
  return std::nullopt;
}

Flags<Feature> GameRules::disabled(uint64_t shader, Flags<Feature> byHost) const {
  auto bits = byHost.bits();
  for (const rules::ShaderRule& rule : state_->file.shaders) {
    if (rule.hashes.admits(shader)) bits = (bits | rule.disable.bits()) & ~rule.enable.bits();
  }
  return Flags<Feature>::fromBits(bits);
}

std::span<const GameRules::Override> GameRules::match(const Policy& policy, const Pass& pass,
                                                      std::span<const uint64_t> shaders) {
  State& state = *state_;
  state.overrides.clear();
  const bool isNamed =
      std::ranges::any_of(shaders, [&](uint64_t hash) { return std::ranges::binary_search(state.namedDrawers, hash); });
  for (const Attachment attachment : pass.attachments)
    state.match(policy, attachment.texture, isNamed && !attachment.readOnly ? shaders : shaders.first(0));
  for (const BoundTexture& bound : pass.textures)
    state.match(policy, bound.texture, isNamed && isWritten(bound, pass) ? shaders : shaders.first(0));
  return state.overrides;
}

float GameRules::mipBias(TextureId texture) const {
  const State::Matched* matched = state_->find(texture);
  return matched != nullptr && matched->biasRule != 0 ? *state_->file.textures[matched->biasRule - 1].mipBias : 0;
}

}  // namespace renderscale
