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

/// The 64-bit FNV-1a hash of a shader's bytes, which never changes with the library's version. Hash the guest's own
/// shader rather than your recompiler's output, so that rules outlive changes to that.
RENDERSCALE_API uint64_t shaderHash(std::span<const std::byte> shader);

/// For one thread at a time, and for the textures of one policy. Any threads may call disabled() while none loads.
class RENDERSCALE_API GameRules {
public:
  /// It starts with no rules.
  GameRules();
  GameRules(GameRules&&) noexcept;
  GameRules& operator=(GameRules&&) noexcept;
  ~GameRules();

  /// Replaces all rules. For a bad file, it changes nothing and returns "file:line: error: ...". Textures follow when
  /// they are next given to apply(); shaders must be patched again.
  [[nodiscard]] std::optional<std::string> load(const std::filesystem::path& file);
  /// The same for text that the host has read. The name is for messages.
  [[nodiscard]] std::optional<std::string> read(std::string_view text, std::string_view name);

  /// For Options::disabled: the host's own choice, as the rules change it for this shader.
  [[nodiscard]] Flags<Feature> disabled(uint64_t shader, Flags<Feature> byHost = {}) const;

  /// Gives the pass's textures the scales of their rules, in a Policy or in Textures. `shaders` are the hashes of its
  /// shaders, in any order.
  template <class Owner>
  void apply(Owner& owner, const Pass& pass, std::span<const uint64_t> shaders = {}) {
    for (const Override& change : match(policyOf(owner), pass, shaders))
      static_cast<void>(owner.overrideScale(change.texture, change.scale));
  }
  /// For a texture that may be in no pass's lists, such as an element of a bindless array.
  template <class Owner>
  void apply(Owner& owner, TextureId texture) {
    const BoundTexture bound{texture};
    apply(owner, {.textures = {&bound, 1}});
  }
  /// To add to the bias of each sampler that reads the texture, once apply() has seen it.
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
