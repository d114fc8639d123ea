// Plays random sequences at changing scales, and compares every readback with the same sequence at native scale.
// The draws give all host texels of a native texel one value, so above scale 1 the bytes must be the same.
#include "pictures.hpp"

namespace renderscale::test {
namespace {

constexpr uint32_t kLevels = 2;
constexpr uint32_t kLayers = 2;

struct World {
  Extent size;
  std::vector<Scale> scales;
  bool fetches;  ///< at a fractional scale, a fetch may rightly read a host texel that two native ones share
};

class Game {
public:
  Game(const World& world, uint32_t seed, bool scales) : world_(world), scales_(scales), random_(seed) {
    while (surfaces_.size() < 8) addTexture();
  }

  std::vector<Bytes> play(int steps) {
    constexpr std::array kMoves{&Game::draw,        &Game::draw,     &Game::draw,     &Game::copy,
                                &Game::copy,        &Game::upload,   &Game::readback, &Game::changeScale,
                                &Game::restructure, &Game::endFrame, &Game::endFrame};
    while (steps-- > 0) {
      (this->*kMoves[below(kMoves.size())])();
      scaledSteps +=
          std::ranges::any_of(surfaces_, [&](Surface surface) { return !host_.state(surface.id).scale.isNative(); });
    }
    for (const Surface surface : surfaces_) readbacks_.push_back(host_.readback(surface.id));
    return readbacks_;
  }

  int scaledSteps = 0;

private:
  /// One level of one layer.
  struct Surface {
    TextureId id;
    TextureId image;
    Extent size;
  };

  uint32_t below(size_t bound) { return static_cast<uint32_t>(random_() % bound); }
  Surface anySurface() { return surfaces_[below(surfaces_.size())]; }
  Extent anySizeWithin(Extent a, Extent b) {
    return {1 + below(std::min(a.width, b.width)), 1 + below(std::min(a.height, b.height))};
  }
  VkOffset3D anyPlace(Extent size, Extent within) {
    return {static_cast<int32_t>(below(within.width - size.width + 1)),
            static_cast<int32_t>(below(within.height - size.height + 1)), 0};
  }

  void addTexture() {
    const TextureId image = host_.texture(world_.size, {.levels = kLevels, .layers = kLayers});
    for (uint32_t part = 0; part < kLevels * kLayers; ++part) {
      const Surface surface{host_.view(image, {part % kLevels, part / kLevels}), image,
                            world_.size.atLevel(part % kLevels)};
      host_.upload(surface.id, noise(surface.size, below(1000)));
      surfaces_.push_back(surface);
    }
  }

  void draw() {
    const Surface target = anySurface();
    const Surface source = anySurface();
    const Extent size = anySizeWithin(target.size, source.size);
    const VkOffset3D at = anyPlace(size, target.size);
    const VkOffset3D from = anyPlace(size, source.size);
    Draw draw{
        .color = target.id,
        .value = {static_cast<float>(from.x - at.x), static_cast<float>(from.y - at.y), static_cast<float>(below(200))},
        .scissor = VkRect2D{{at.x, at.y}, {size.width, size.height}}};
    const bool fetches = world_.fetches && source.image != target.image;
    if (fetches) draw.textures = {source.id};
    host_.draw(fetches ? fetch_ : fill_, draw);
  }

  void copy() {
    const Surface from = anySurface();
    const Surface to = anySurface();
    const Extent size = anySizeWithin(from.size, to.size);
    const VkImageCopy region{Part().layers(),
                             anyPlace(size, from.size),
                             Part().layers(),
                             anyPlace(size, to.size),
                             {size.width, size.height, 1}};
    if (from.id != to.id) must(host_.textures.copy(host_.recorder, from.id, to.id, region));
  }

  void upload() {
    const Surface to = anySurface();
    const Extent size = anySizeWithin(to.size, to.size);
    const VkBufferImageCopy region{
        0, size.width + below(3), 0, Part().layers(), anyPlace(size, to.size), {size.width, size.height, 1}};
    must(host_.textures.upload(host_.recorder,
                               host_.buffer(noise({region.bufferRowLength, size.height}, below(1000))).handle(), to.id,
                               region));
  }

  void readback() {
    const Touch how = below(4) == 0 ? Touch::Readback : Touch::PictureReadback;
    readbacks_.push_back(host_.readback(anySurface().id, {}, how));
  }

  void changeScale() {
    const Scale scale = world_.scales[below(world_.scales.size())];
    const TextureId overridden = below(4) == 0 ? anySurface().id : TextureId();
    if (scales_) must(overridden ? host_.textures.overrideScale(overridden, scale) : host_.textures.setScale(scale));
  }

  void restructure() {
    const Surface surface = anySurface();
    const TextureId other = anySurface().id;
    if (below(8) == 0) return must(host_.textures.alias(surface.id, other));
    if (below(3) == 0) {
      must(host_.textures.destroy(surface.image));
      std::erase_if(surfaces_, [&](Surface each) { return each.image == surface.image; });
      return addTexture();
    }
    const uint32_t layers = host_.textures.image(surface.image).layers;
    if (layers > kLayers) return;
    const TextureId parent = host_.texture(world_.size.scaled(2), {.levels = kLevels + 1, .layers = kLayers + 1});
    must(host_.textures.makeView(host_.recorder, surface.image, parent, 1, below(2)));
    for (Surface& each : surfaces_) {
      if (each.image == surface.image) each.image = parent;
    }
  }

  void endFrame() { host_.endFrame(); }

  const World& world_;
  bool scales_;
  std::mt19937 random_;
  Host host_{scales_ ? world_.scales[0] : 1, {.policy = PolicyOptions{.recoveryFrames = 2}}};
  const Program& fill_ = host_.program({painting("vec4(p.x, p.y, value.z, (p.x * p.y) % 256) / 255")});
  const Program& fetch_ = host_.program({painting("texelFetch(source, p + ivec2(value.xy), 0).gbar", kSource)});
  std::vector<Surface> surfaces_;
  std::vector<Bytes> readbacks_;
};

void expectSameAsNative(const World& world) {
  constexpr int kSteps = 250;
  for (uint32_t seed = 1; seed <= 4; ++seed) {
    const std::vector<Bytes> native = Game(world, seed, false).play(kSteps);
    Game game(world, seed, true);
    const std::vector<Bytes> scaled = game.play(kSteps);
    EXPECT_GT(game.scaledSteps, kSteps / 3);
    for (size_t i = 0; i < native.size(); ++i)
      ASSERT_TRUE(same(scaled[i], native[i])) << "seed " << seed << ", readback " << i;
  }
}

TEST(Model, AtWholeScales) { expectSameAsNative({{44, 36}, {2, 1, 3, 4, {2, 3}}, true}); }
TEST(Model, AtFractionalScales) { expectSameAsNative({{46, 35}, {1.3F, 1, 1.5F, 2, 2.75F, {1.1F, 3.3F}}, false}); }

}  // namespace
}  // namespace renderscale::test
