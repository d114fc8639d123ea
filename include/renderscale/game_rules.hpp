// Fixes for one game, from a TOML file that players can share. docs/rules.md describes the file.
//
//   renderscale::GameRules rules;
//   if (const auto error = rules.load("game.toml")) log(*error);
//   options.disabled = rules.disabled(hash);  // before patching a shader
//   rules.apply(textures, pass, hashes);      // before prepare()
#pragma once

#include <filesystem>
#include <string>

#include <renderscale/policy.hpp>

namespace renderscale {

/// The 64-bit FNV-1a hash of a shader's bytes. It is the same in every version of the library. Hash the guest's own
/// shader rather than your recompiler's output, so that rule files still match after your recompiler changes.
RENDERSCALE_API uint64_t shaderHash(std::span<const std::byte> shader);

/// Use it from one thread at a time, and with the textures of only one policy. As an exception, any threads may call
/// disabled() while no thread is loading rules.
class RENDERSCALE_API GameRules {
public:
  /// It starts with no rules.
  GameRules();
  GameRules(GameRules&&) noexcept;
  GameRules& operator=(GameRules&&) noexcept;
  ~GameRules();

  /// Replaces all rules with those of the file. If the file is bad, it changes nothing and returns a message like
  /// "file:line: error: ...". A texture follows the new rules at its next apply(), and a shader when it is patched
  /// again.
  [[nodiscard]] std::optional<std::string> load(const std::filesystem::path& file);
  /// The same for text that you have already read. The name appears in error messages.
  [[nodiscard]] std::optional<std::string> read(std::string_view text, std::string_view name);

  /// Returns the value for Options::disabled. It starts from the rewrites that you would disable anyway, and applies
  /// the rules for the shader with this hash.
  [[nodiscard]] Flags<Feature> disabled(uint64_t shader, Flags<Feature> byHost = {}) const;

  /// Overrides the scale of each texture of the pass that a rule matches. `owner` is a Policy or a Textures. `shaders`
  /// are the hashes of the pass's shaders, in any order.
  template <class Owner>
  void apply(Owner& owner, const Pass& pass, std::span<const uint64_t> shaders = {}) {
    for (const Override& change : match(policyOf(owner), pass, shaders))
      static_cast<void>(owner.overrideScale(change.texture, change.scale));
  }
  /// The same for a texture that no pass lists, such as an element of a bindless array.
  template <class Owner>
  void apply(Owner& owner, TextureId texture) {
    const BoundTexture bound{texture};
    apply(owner, {.textures = {&bound, 1}});
  }
  /// The amount to add to the mip bias of each sampler that reads the texture. apply() must have seen the texture.
  [[nodiscard]] float mipBias(TextureId texture) const;

private:
  struct Override {
    TextureId texture;
    std::optional<Scale> scale;
  };

  static const Policy& policyOf(const Policy& policy) { return policy; }
  static const Policy& policyOf(const auto& textures) { return textures.policy(); }
  std::span<const Override> match(const Policy& policy, const Pass& pass, std::span<const uint64_t> shaders);

  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
};

}  // namespace renderscale
