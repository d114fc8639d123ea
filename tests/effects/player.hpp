// Plays a game's passes through the patcher and the runtime, as a host does that tells them nothing optional.
#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "effects/picture.hpp"
#include "support/scaling/host.hpp"

namespace renderscale::test {

inline constexpr Extent kScreen{48, 40};

struct Surface {
  Extent size = kScreen;
  VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
  uint32_t levels = 1;
  /// Of a float texture that the game ships.
  std::function<Texel(uint32_t x, uint32_t y, uint32_t level)> content{};
};

enum class Sampling : uint8_t { Nearest, Linear, CompareNearest, CompareLinear };

/// One draw. Its shaders have what Source gives, the output `color`, and a sampler with the name of each input.
/// That name ends before any "#", so that one shader can read several surfaces in turn.
struct Step {
  std::string target;
  std::vector<std::string> inputs{};
  std::string main{};  ///< the statements
  Sampling sampling = Sampling::Nearest;
  std::array<float, 4> value{};
  std::string functions{};
  /// The statements of a vertex shader for a strip of four, which come with `uv` at the corners of a unit square.
  /// By default, the viewport is covered.
  std::string vertex{};
  std::optional<VkViewport> viewport{};
};

/// For Step::vertex: a rectangle in the screen's pixels.
std::string quad(float left, float top, float right, float bottom);

struct Effect {
  std::vector<Step> steps;                    ///< the last one's target is the picture
  std::map<std::string, Surface> surfaces{};  ///< those that differ from the default
  uint32_t frames = 1;

  [[nodiscard]] Surface surface(const std::string& name) const;
};

struct Playback {
  float scale = 1;
  Build build = Build::Plain;
  bool patched = true;
  std::optional<Feature> without{};
};
inline constexpr Playback kOriginal{.patched = false};

class Player {
public:
  explicit Player(const std::optional<PolicyOptions>& policy = {}) : host_(1, {.policy = policy}) {}

  /// With new textures each time. Pipelines are kept, since making them is most of the cost.
  Picture play(const Effect& effect, const Playback& playback);

private:
  const Program& programFor(const Step& step, const Surface& target, const Playback& playback);
  TextureId create(const Surface& surface);
  VkSampler samplerFor(Sampling sampling);
  Picture read(TextureId id, VkFormat format);

  std::map<Sampling, Sampler> samplers_;
  Host host_;
  std::map<std::tuple<std::string, VkFormat, Build, bool, std::optional<Feature>>, const Program*> programs_;
};

/// The player with default settings that all tests share.
Player& defaultPlayer();

}  // namespace renderscale::test
