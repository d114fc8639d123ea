// Plays random sequences at changing scales, and compares every readback with the same sequence at native scale.
// The draws give all host texels of a native texel one value, so above scale 1 the bytes must be the same.
// Below 1 they are too, where all that happens keeps to blocks that are no smaller than a host texel.
#include "pictures.hpp"

namespace renderscale::test {
namespace {

constexpr uint32_t kLevels = 2;
constexpr uint32_t kLayers = 2;
constexpr Part kDepths{.aspect = VK_IMAGE_ASPECT_DEPTH_BIT};
constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;

constexpr const char* kPattern = R"(
  #define block (p / int(value.w))
  layout(location = 0) out vec4 color;
  vec4 pattern() { return vec4(block, value.z, (block.x * block.y) % 256) / 255; })";

struct World {
  Extent size;
  std::vector<Scale> scales;
  bool isWhole;  ///< at a fractional scale, a fetch or a blit may rightly read a host texel that two native ones share
  uint32_t block = 1;  ///< the side of the squares of native texels that have one value
};

class Game {
public:
  Game(const World& world, uint32_t seed, bool scales) : world_(world), scales_(scales), random_(seed) {
    while (surfaces_.size() < 8) addTexture();
    must(host_.textures.clear(host_.recorder, depth_, {}));
  }

  std::vector<Bytes> play(int steps) {
    constexpr std::array kMoves{
        &Game::draw,     &Game::draw,        &Game::draw,        &Game::copy,     &Game::copy,     &Game::upload,
        &Game::readback, &Game::changeScale, &Game::restructure, &Game::endFrame, &Game::endFrame, &Game::drawWithDepth,
        &Game::lend,     &Game::lend,        &Game::clear,       &Game::blit,     &Game::read};
    while (steps-- > 0) {
      (this->*kMoves[below(kMoves.size())])();
      scaledSteps +=
          std::ranges::any_of(surfaces_, [&](Surface surface) { return !host_.state(surface.id).scale.isNative(); });
    }
    for (const Surface surface : surfaces_) readbacks_.push_back(host_.readback(surface.id));
    readbacks_.push_back(host_.readback(depth_, kDepths));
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
  TextureId anySurfaceOrDepth() { return below(4) == 0 ? depth_ : anySurface().id; }
  uint32_t anyEdgeUpTo(uint32_t last) { return below(last / world_.block + 1) * world_.block; }
  Extent anySizeWithin(Extent a, Extent b) {
    const auto length = [&](uint32_t most) { return world_.block + anyEdgeUpTo(most - world_.block); };
    return {length(std::min(a.width, b.width)), length(std::min(a.height, b.height))};
  }
  VkOffset3D anyPlace(Extent size, Extent within) {
    return {static_cast<int32_t>(anyEdgeUpTo(within.width - size.width)),
            static_cast<int32_t>(anyEdgeUpTo(within.height - size.height)), 0};
  }

  VkRect2D anyRect(Extent within) {
    const Extent size = anySizeWithin(within, within);
    const VkOffset3D at = anyPlace(size, within);
    return {{at.x, at.y}, {size.width, size.height}};
  }
  Bytes anyTexels(Extent size) {
    const Extent blocks{size.width / world_.block, size.height / world_.block};
    return enlarged(noise(blocks, below(1000)), {blocks, size});
  }
  VkClearValue anyColor() { return {{{static_cast<float>(below(256)) / 255, 0, 1, 0}}}; }

  void addTexture() {
    const TextureId image = host_.texture(world_.size, {.levels = kLevels, .layers = kLayers});
    for (uint32_t part = 0; part < kLevels * kLayers; ++part) {
      const Surface surface{host_.view(image, {part % kLevels, part / kLevels}), image,
                            world_.size.atLevel(part % kLevels)};
      host_.upload(surface.id, anyTexels(surface.size));
      surfaces_.push_back(surface);
    }
  }

  void draw() {
    const Surface target = anySurface();
    const Surface source = anySurface();
    const Extent size = anySizeWithin(target.size, source.size);
    const VkOffset3D at = anyPlace(size, target.size);
    const VkOffset3D from = anyPlace(size, source.size);
    Draw draw{.color = target.id,
              .value = {static_cast<float>(from.x - at.x), static_cast<float>(from.y - at.y),
                        static_cast<float>(below(200)), static_cast<float>(world_.block)},
              .scissor = VkRect2D{{at.x, at.y}, {size.width, size.height}}};
    const bool fetches = world_.isWhole && source.image != target.image;
    if (fetches) draw.textures = {source.id};
    host_.draw(fetches ? fetch_ : fill_, draw);
  }

  /// The surface is as large as the depth buffer.
  Surface anyTopLevel() {
    for (;;) {
      if (const Surface surface = anySurface(); surface.size == world_.size) return surface;
    }
  }

  /// The surface may be a lower level, smaller than the depth buffer, or both.
  void drawWithDepth() {
    const Surface target = anySurface();
    host_.draw(fillWithDepth_, {.color = target.id,
                                .depth = depth_,
                                .value = {0, 0, static_cast<float>(below(200)), static_cast<float>(world_.block)},
                                .scissor = anyRect(target.size)});
  }

  /// To a pass that must be native, and that only reads it or else clears a part of it.
  void lend() {
    const bool isDepth = below(2) == 0;
    const TextureId id = isDepth ? depth_ : anyTopLevel().id;
    const bool readOnly = below(3) != 0;
    const Resolution target = asTargetOfNativePass(host_, id, readOnly);
    if (!readOnly) clearRect(target, id);
  }

  void clearRect(Resolution target, TextureId id) {
    const bool isDepth = id == depth_;
    host_.enterRenderPass(target, isDepth ? TextureId() : id, isDepth ? id : TextureId());
    must(host_.recorder.clearAttachments(target,
                                         VkClearAttachment{isDepth ? kDepths.aspect : Part().aspect, 0, anyColor()},
                                         VkClearRect{anyRect(target.native), 0, 1}));
  }

  void clear() {
    const TextureId id = anySurfaceOrDepth();
    if (below(3) == 0) return must(host_.textures.clear(host_.recorder, id, anyColor()));
    clearRect(asTarget(host_, id), id);
  }

  void read() { must(host_.textures.touch(host_.recorder, anySurfaceOrDepth(), Touch::GpuRead)); }

  /// Mirrors a rectangle.
  void blit() {
    const Surface from = anySurface();
    const Surface to = anySurface();
    if (!world_.isWhole || from.id == to.id) return;
    const Extent size = anySizeWithin(from.size, to.size);
    const auto end = [&](VkOffset3D at) {
      return VkOffset3D{at.x + static_cast<int32_t>(size.width), at.y + static_cast<int32_t>(size.height), 1};
    };
    const VkOffset3D source = anyPlace(size, from.size);
    const VkOffset3D target = anyPlace(size, to.size);
    VkImageBlit region{Part().layers(), {source, end(source)}, Part().layers(), {target, end(target)}};
    std::swap(region.dstOffsets[0].x, region.dstOffsets[1].x);
    must(host_.textures.blit(host_.recorder, from.id, to.id, region, VK_FILTER_NEAREST));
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
    const VkBufferImageCopy region{0,
                                   size.width + below(3) * world_.block,
                                   0,
                                   Part().layers(),
                                   anyPlace(size, to.size),
                                   {size.width, size.height, 1}};
    must(host_.textures.upload(host_.recorder, host_.buffer(anyTexels({region.bufferRowLength, size.height})).handle(),
                               to.id, region));
  }

  void readback() {
    const Touch how = below(4) == 0 ? Touch::Readback : Touch::PictureReadback;
    const TextureId id = anySurfaceOrDepth();
    readbacks_.push_back(host_.readback(id, id == depth_ ? kDepths : Part(), how));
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
    if (below(4) == 0) return must(host_.textures.alias(anySurfaceOrDepth(), host_.texture(world_.size)));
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
  const Program& fill_ = host_.program({std::string(kPattern) + "void main() { color = pattern(); }"});
  const Program& fillWithDepth_ = host_.program(
      {.fragment = std::string(kPattern) +
                   "void main() { color = pattern(); gl_FragDepth = (block.x + block.y + value.z) / 512; }",
       .state = {.depth = kDepthFormat}});
  const Program& fetch_ = host_.program({painting("texelFetch(source, p + ivec2(value.xy), 0).gbar", kSource)});
  TextureId depth_ = host_.texture(world_.size, {kDepthFormat});
  std::vector<Surface> surfaces_;
  std::vector<Bytes> readbacks_;
};

void expectSameAsNative(const World& world) {
  constexpr int kSteps = 400;
  for (uint32_t seed = 1; seed <= 4; ++seed) {
    const std::vector<Bytes> native = Game(world, seed, false).play(kSteps);
    Game game(world, seed, true);
    const std::vector<Bytes> scaled = game.play(kSteps);
    EXPECT_GT(game.scaledSteps, kSteps / 6);
    for (size_t i = 0; i < native.size(); ++i)
      ASSERT_TRUE(same(scaled[i], native[i])) << "seed " << seed << ", readback " << i;
  }
}

TEST(Model, AtWholeScales) { expectSameAsNative({{44, 36}, {2, 1, 3, 4, {2, 3}}, true}); }
TEST(Model, AtFractionalScales) { expectSameAsNative({{46, 35}, {1.3F, 1, 1.5F, 2, 2.75F, {1.1F, 3.3F}}, false}); }
TEST(Model, AtScalesThatOnlySomeSizesShare) {
  expectSameAsNative({{60, 42}, {4.F / 3, 7.F / 3, 2, 1.5F, {1.4F, 5.F / 3}, {2, 1.5F}}, false});
}
TEST(Model, BelowNativeScale) { expectSameAsNative({{64, 48}, {0.5, 1, 0.25, 2, {0.5, 3}}, true, 4}); }

}  // namespace
}  // namespace renderscale::test
