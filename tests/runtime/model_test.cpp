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

constexpr const char* kKernel = R"(
  #define id ivec2(gl_GlobalInvocationID.xy)
  layout(local_size_x = 4, local_size_y = 4) in;)";
constexpr const char* kKernelEnds = R"(
  layout(binding = 1, rgba8) uniform writeonly image2D target;
  bool isInside() { return all(lessThan(id, min(imageSize(target), textureSize(source, 0)))); })";

struct World {
  Extent size;
  std::vector<Scale> scales;
  bool isWhole;        ///< at a fractional scale, a blit may rightly read a host texel that two native ones share
  uint32_t block = 1;  ///< the side of the squares of native texels that have one value
};

class Game {
public:
  Game(const World& world, uint32_t seed, bool scales) : world_(world), scales_(scales), random_(seed) {
    while (surfaces_.size() < 8) addTexture();
    must(host_.textures.clear(host_.recorder, depth_, {}));
  }

  std::vector<Bytes> play(int steps) {
    constexpr std::array kMoves{&Game::draw,        &Game::draw,     &Game::draw,     &Game::copy,
                                &Game::copy,        &Game::upload,   &Game::readback, &Game::changeScale,
                                &Game::restructure, &Game::endFrame, &Game::endFrame, &Game::drawWithDepth,
                                &Game::lend,        &Game::lend,     &Game::clear,    &Game::blit,
                                &Game::read,        &Game::dispatch, &Game::dispatch, &Game::fetchFromLevel,
                                &Game::reinterpret, &Game::readRect};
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
  int scaledDispatches = 0;

private:
  /// One level of one layer.
  struct Surface {
    TextureId id;
    TextureId image;
    Extent size;
    TextureId levels;  ///< a view of all levels of its layer
    uint32_t level;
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
      const uint32_t level = part % kLevels;
      const TextureId levels =
          must(host_.textures.createView(image, {.viewType = VK_IMAGE_VIEW_TYPE_2D,
                                                 .format = TextureOptions().format,
                                                 .subresourceRange = {Part().aspect, 0, kLevels, part / kLevels, 1}}));
      const Surface surface{host_.view(levels, {level}), image, world_.size.atLevel(level), levels, level};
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
    const bool fetches = source.image != target.image;
    if (fetches) draw.textures = {source.id};
    host_.draw(fetches ? fetch_ : fill_, draw);
  }

  void fetchFromLevel() {
    const Surface target = anySurface();
    const Surface source = anySurface();
    if (source.image == target.image) return;
    const Extent size = anySizeWithin(target.size, source.size);
    host_.draw(fetchLevel_, {.color = target.id,
                             .textures = {source.levels},
                             .value = {static_cast<float>(source.level)},
                             .scissor = VkRect2D{{}, {size.width, size.height}}});
  }

  /// A kernel that changes its image in place, or one that fills it from another, with or without shared memory.
  void dispatch() {
    const Surface target = anySurface();
    const Surface source = anySurface();
    const Extent size = anySizeWithin(target.size, source.size);
    const Groups groups{(size.width + 3) / 4, (size.height + 3) / 4};
    const Launch launch = below(2) == 0 ? Launch::Direct : Launch::Indirect;
    const Program& reader = below(2) == 0 ? copyKernel_ : sharingKernel_;
    const bool isInPlace = source.image == target.image;
    const Resolution resolution = isInPlace ? host_.dispatch(updateKernel_, {target.id}, groups, launch)
                                            : host_.dispatch(reader, {source.id, target.id}, groups, launch);
    scaledDispatches += !resolution.isNative();
  }

  /// To or from the depth buffer, or else into another surface by way of texels of another kind.
  void reinterpret() {
    const Surface from = anySurface();
    const Surface to = anySurface();
    const uint32_t kind = below(world_.block == 1 ? 5 : 3);  // the last two would split blocks
    const Extent size = anySizeWithin(from.size, to.size);
    const auto copy = [&](TextureId source, VkOffset3D at, TextureId target, VkOffset3D place, Extent extent) {
      const auto partOf = [&](TextureId id) { return (id == depth_ ? kDepths : Part()).layers(); };
      must(host_.textures.copy(host_.recorder, source, target,
                               VkImageCopy{partOf(source), at, partOf(target), place, {extent.width, extent.height, 1}},
                               kind == 4 ? vulkan::Samples::SideBySide : vulkan::Samples::First));
    };
    const VkOffset3D at = anyPlace(size, from.size);
    const VkOffset3D place = anyPlace(size, to.size);
    if (kind == 0) return copy(depth_, at, to.id, place, size);
    if (kind == 1) return copy(from.id, at, depth_, place, size);
    const Extent even{size.width & ~1U, size.height & ~1U};
    if (kind == 4 && std::min(even.width, even.height) == 0) return;
    const TextureId between = kind == 3
                                  ? host_.texture({4 * world_.size.width, world_.size.height}, {VK_FORMAT_R8_UNORM})
                                  : host_.texture(world_.size, {.samples = VK_SAMPLE_COUNT_4_BIT});
    copy(from.id, at, between, {}, kind == 4 ? even : size);
    copy(between, {}, to.id, place,
         kind == 4 ? even.atLevel(1) : Extent{kind == 3 ? 4 * size.width : size.width, size.height});
    must(host_.textures.destroy(between));
  }

  /// As the guest's logic does, which may leave the texture scaled.
  void readRect() {
    const Surface from = anySurface();
    const Extent size = anySizeWithin(from.size, {8, 8});
    const Buffer& texels = host_.buffer(noise(size));
    must(host_.textures.readback(
        host_.recorder, from.id, texels.handle(),
        VkBufferImageCopy{0, 0, 0, Part().layers(), anyPlace(size, from.size), {size.width, size.height, 1}}));
    host_.finish();
    readbacks_.push_back(texels.read());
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
    if (below(4) == 0) {
      must(host_.textures.alias(surface.id, depth_));
      draw();
      return must(host_.textures.unalias(surface.id, depth_));
    }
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
  const Program& fetchLevel_ = host_.program({painting("texelFetch(source, p, int(value.x)).bgar", kSource)});
  const Program& updateKernel_ = host_.program({.compute = std::string(kKernel) + R"(
    layout(binding = 1, rgba8) uniform image2D target;
    void main() { if (all(lessThan(id, imageSize(target)))) imageStore(target, id, 1 - imageLoad(target, id).argb); })"});
  const Program& copyKernel_ = host_.program({.compute = std::string(kKernel) + kSource + kKernelEnds + R"(
    void main() { if (isInside()) imageStore(target, id, texelFetch(source, id, 0).abgr); })"});
  const Program& sharingKernel_ = host_.program({.compute = std::string(kKernel) + kSource + kKernelEnds + R"(
    shared vec4 texels[16];
    void main() {
      texels[gl_LocalInvocationIndex] = isInside() ? texelFetch(source, id, 0) : vec4(0);
      barrier();
      if (isInside()) imageStore(target, id, texels[gl_LocalInvocationIndex ^ 5]);
    })"});
  TextureId depth_ = host_.texture(world_.size, {kDepthFormat});
  std::vector<Surface> surfaces_;
  std::vector<Bytes> readbacks_;
};

void expectSameAsNative(const World& world) {
  constexpr int kSteps = 500;
  const char* asked = std::getenv("RENDERSCALE_MODEL_SEEDS");
  const auto seeds = static_cast<uint32_t>(asked != nullptr ? std::stoul(asked) : 4);
  uint32_t scaledSteps = 0;
  int scaledDispatches = 0;
  for (uint32_t seed = 1; seed <= seeds; ++seed) {
    const std::vector<Bytes> native = Game(world, seed, false).play(kSteps);
    Game game(world, seed, true);
    const std::vector<Bytes> scaled = game.play(kSteps);
    scaledSteps += static_cast<uint32_t>(game.scaledSteps);
    scaledDispatches += game.scaledDispatches;
    for (size_t i = 0; i < native.size(); ++i)
      ASSERT_TRUE(same(scaled[i], native[i])) << "seed " << seed << ", readback " << i;
  }
  EXPECT_GT(scaledSteps, seeds * kSteps / 4);
  EXPECT_GT(scaledDispatches, 0);
}

TEST(Model, AtWholeScales) { expectSameAsNative({{44, 36}, {2, 1, 3, 4, {2, 3}}, true}); }
TEST(Model, AtFractionalScales) { expectSameAsNative({{46, 35}, {1.3F, 1, 1.5F, 2, 2.75F, {1.1F, 3.3F}}, false}); }
TEST(Model, AtScalesThatOnlySomeSizesShare) {
  expectSameAsNative({{60, 42}, {4.F / 3, 7.F / 3, 2, 1.5F, {1.4F, 5.F / 3}, {2, 1.5F}}, false});
}
TEST(Model, BelowNativeScale) { expectSameAsNative({{64, 48}, {0.5, 1, 0.25, 2, {0.5, 3}}, true, 4}); }

}  // namespace
}  // namespace renderscale::test
