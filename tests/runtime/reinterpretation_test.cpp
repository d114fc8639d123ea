// Copies that Vulkan has no command for: between depth and colour, sizes of texel, and counts of samples.
#include "pictures.hpp"

namespace renderscale::test {
namespace {

using vulkan::Samples;

constexpr Part kDepthAndStencil{.aspect = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT};
constexpr std::array<Scale, 4> kAliasScales{1, 2, 1.5F, Scale(3, 1.25F)};

class Reinterpreting : public testing::Test {
public:
  TextureId texture(Extent size, VkFormat format, Scale scale, VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT) {
    const TextureId id = host.texture(size, {.format = format, .samples = samples});
    rescale(host, id, scale);
    return id;
  }
  TextureId multisampled(Extent size, VkFormat format, Scale scale) {
    return texture(size, format, scale, VK_SAMPLE_COUNT_4_BIT);
  }

  void copy(TextureId from, Part fromPart, TextureId to, Part toPart, Samples samples = Samples::First) {
    const auto [width, height] = host.state(from).resolution.native;
    must(host.textures.copy(host.recorder, from, to,
                            VkImageCopy{fromPart.layers(), {}, toPart.layers(), {}, {width, height, 1}}, samples));
  }

  /// Gives each host texel a value of its own.
  Bytes fillHostTexels(TextureId id, const Bytes& texels, Part part = {}) {
    const vulkan::Image image = host.textures.image(id);
    const VkBufferImageCopy region = wholeOf(image.resolution.host, part);
    barrier(host.commands());
    vkCmdCopyBufferToImage(host.commands(), host.buffer(texels).handle(), image.handle, image.layout, 1, &region);
    return texels;
  }

  Host host{1, {.policy = kEverythingIsAPicture}};
};

TEST_F(Reinterpreting, DepthAndColourKeepEveryHostTexel) {
  for (const Scale scale : kAliasScales) {
    const TextureId depth = texture(kOdd, VK_FORMAT_D32_SFLOAT, scale);
    const TextureId color = texture(kOdd, VK_FORMAT_R32_SFLOAT, scale);
    const TextureId back = texture(kOdd, VK_FORMAT_D32_SFLOAT_S8_UINT, scale);
    const Bytes texels = fillHostTexels(depth, depthNoise(kOdd.scaled(scale)), kDepth);
    copy(depth, kDepth, color, {});
    copy(color, {}, back, kDepth);
    EXPECT_TRUE(same(host.hostTexels(color), texels));
    EXPECT_TRUE(same(host.hostTexels(back, kDepth), texels));
  }
}

TEST_F(Reinterpreting, BitsThatAreNoDepthAreClamped) {
  const TextureId color = texture({4, 1}, VK_FORMAT_R32_SFLOAT, 1);
  const TextureId depth = texture({4, 1}, VK_FORMAT_D32_SFLOAT, 1);
  host.upload(color, toBytes(std::array{-3.F, 0.25F, 7.F, std::numeric_limits<float>::quiet_NaN()}));
  copy(color, {}, depth, kDepth);
  EXPECT_EQ(fromBytes<float>(host.readback(depth, kDepth)), (std::vector{0.F, 0.25F, 1.F, 1.F}));
}

TEST_F(Reinterpreting, DepthAndStencilPackIntoOneTexel) {
  const Part wide{.texelBytes = 8};
  const TextureId both = texture(kOdd, VK_FORMAT_D32_SFLOAT_S8_UINT, 1.5);
  const TextureId packed = texture(kOdd, VK_FORMAT_R32G32_UINT, 2);
  const TextureId back = texture(kOdd, VK_FORMAT_D32_SFLOAT_S8_UINT, 3);
  host.upload(both, depthNoise(kOdd), kDepth);
  host.upload(both, noise(kOdd, 2, 1), kStencil);
  copy(both, kDepthAndStencil, packed, wide);
  copy(packed, wide, back, kDepthAndStencil);
  std::vector<uint32_t> expected;
  for (const Bytes stencils = noise(kOdd, 2, 1); const uint32_t depth : fromBytes<uint32_t>(depthNoise(kOdd)))
    expected.insert(expected.end(), {depth, static_cast<uint32_t>(stencils[expected.size() / 2])});
  EXPECT_TRUE(same(host.readback(packed, wide), toBytes(expected)));
  EXPECT_TRUE(same(host.readback(back, kDepth), depthNoise(kOdd)));
  EXPECT_TRUE(same(host.readback(back, kStencil), noise(kOdd, 2, 1)));
}

TEST_F(Reinterpreting, TheStencilIsTheHighByteBesideADepthOf24Bits) {
  if ((everyUsage(host.device, VK_FORMAT_D24_UNORM_S8_UINT) & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) == 0)
    GTEST_SKIP();
  const TextureId color = texture(kEven, VK_FORMAT_R8G8B8A8_UNORM, 2);
  const TextureId both = texture(kEven, VK_FORMAT_D24_UNORM_S8_UINT, 2);
  const TextureId samples = multisampled(kEven.atLevel(1), VK_FORMAT_D24_UNORM_S8_UINT, 2);
  const TextureId back = texture(kEven, VK_FORMAT_R8G8B8A8_UNORM, 2);
  const Bytes texels = fillHostTexels(color, noise(kEven.scaled(2)));
  copy(color, {}, both, kDepthAndStencil);
  copy(both, kDepthAndStencil, samples, kDepthAndStencil, Samples::SideBySide);
  copy(samples, kDepthAndStencil, back, {}, Samples::SideBySide);
  // Samples of depth pass through floats, and a device may round each of the two conversions either way.
  const auto returned = fromBytes<uint32_t>(host.hostTexels(back));
  for (size_t i = 0; const uint32_t texel : fromBytes<uint32_t>(texels)) ASSERT_NEAR(returned[i++], texel, 1);
  const Bytes stencils = host.hostTexels(both, kStencil);
  for (size_t i = 0; i < stencils.size(); ++i) ASSERT_EQ(stencils[i], texels[4 * i + 3]);
}

TEST_F(Reinterpreting, RowsKeepTheirBytesBetweenSizesOfTexel) {
  const Extent size{60, 47};
  const Part eight{.texelBytes = 8};
  const std::array<std::pair<VkFormat, uint32_t>, 3> kinds{
      {{VK_FORMAT_R8G8B8A8_UNORM, 4}, {VK_FORMAT_R8_UINT, 1}, {VK_FORMAT_R32G32B32A32_SFLOAT, 16}}};
  for (const auto& [format, bytes] : kinds) {
    for (size_t i = 0; i < kAliasScales.size(); ++i) {
      const TextureId from = texture(size, VK_FORMAT_R32G32_SFLOAT, kAliasScales[i]);
      const TextureId to =
          texture({size.width * 8 / bytes, size.height}, format, kAliasScales[(i + 1) % kAliasScales.size()]);
      host.upload(from, noise(size, 1, 8), eight);
      copy(from, eight, to, {});
      EXPECT_TRUE(same(host.readback(to, {.texelBytes = bytes}), noise(size, 1, 8))) << bytes << " bytes, case " << i;
    }
  }
}

TEST_F(Reinterpreting, TheHalvesOfAHostTexelKeepItsPlaceInTheNativeOne) {
  const Extent size{700, 400};  // more than the scratch buffer holds
  const Part eight{.texelBytes = 8};
  const TextureId from = texture(size, VK_FORMAT_R32G32_SFLOAT, 2);
  const TextureId halves = texture({2 * size.width, size.height}, VK_FORMAT_R8G8B8A8_UNORM, 2);
  const TextureId back = texture(size, VK_FORMAT_R32G32_SFLOAT, 2);
  const Bytes texels = fillHostTexels(from, noise(size.scaled(2), 1, 8));
  copy(from, eight, halves, {});
  copy(halves, {}, back, eight);
  std::vector<uint32_t> expected = fromBytes<uint32_t>(texels);
  for (size_t i = 0; i < expected.size(); i += 4) std::swap(expected[i + 1], expected[i + 2]);
  EXPECT_TRUE(same(host.hostTexels(halves), toBytes(expected)));
  EXPECT_TRUE(same(host.hostTexels(back, eight), texels));
}

TEST_F(Reinterpreting, ARegionCountsTheSourcesTexelsAndLeavesTheRestAlone) {
  const TextureId from = texture(kOdd, VK_FORMAT_R16_UINT, 1.5);
  const TextureId to = texture(kEven, VK_FORMAT_R8G8B8A8_UNORM, 2.5);
  const Bytes source = noise(kOdd, 1, 2);
  Bytes expected = noise(kEven, 2);
  host.upload(from, source);
  host.upload(to, expected);
  VkImageCopy region{Part().layers(), {3, 5, 0}, Part().layers(), {57, 9, 0}, {14, 4, 1}};
  must(host.textures.copy(host.recorder, from, to, region));
  for (int64_t row = 0; row < 4; ++row)
    std::copy_n(source.begin() + 2 * ((5 + row) * kOdd.width + 3), 28,
                expected.begin() + 4 * ((9 + row) * kEven.width + 57));
  for (const uint32_t width : {13U, 16U}) {  // half a texel, and one too many
    region.extent.width = width;
    EXPECT_EQ(host.textures.copy(host.recorder, from, to, region).code, vulkan::kMisuse);
  }
  EXPECT_TRUE(same(host.readback(to), expected));
}

TEST_F(Reinterpreting, SamplesLieSideBySideOrOnlyTheFirstCounts) {
  const TextureId samples = multisampled(kEven, VK_FORMAT_R8G8B8A8_UNORM, 2);
  const TextureId grid = texture(kEven.scaled(2), VK_FORMAT_R32_UINT, 2);
  const TextureId first = texture(kEven, VK_FORMAT_R32_UINT, 2);
  host.draw(host.program(
                {.fragment = painting("vec4(p, gl_SampleID, 0) / 255"), .state = {.samples = VK_SAMPLE_COUNT_4_BIT}}),
            {samples});
  copy(samples, {}, grid, {}, Samples::SideBySide);
  copy(samples, {}, first, {});
  std::vector<uint32_t> expected;
  for (uint32_t y = 0; y < 2 * kEven.height; ++y) {
    for (uint32_t x = 0; x < 2 * kEven.width; ++x) expected.push_back(x / 2 | y / 2 << 8 | (y % 2 * 2 + x % 2) << 16);
  }
  EXPECT_TRUE(same(host.readback(grid), toBytes(expected)));
  for (uint32_t& texel : expected) texel &= 0xFFFF;
  EXPECT_TRUE(same(host.hostTexels(first), toBytes(expected)));
}

TEST_F(Reinterpreting, OneSampleFillsThemAll) {
  const TextureId one = texture(kOdd, VK_FORMAT_R8G8B8A8_UNORM, 1.5);
  const TextureId samples = multisampled(kOdd, VK_FORMAT_R8G8B8A8_UNORM, 1.5);
  const TextureId resolved = texture(kOdd, VK_FORMAT_R8G8B8A8_UNORM, 1.5);
  const Bytes texels = fillHostTexels(one, noise(kOdd.scaled(1.5)));
  copy(one, {}, samples, {});
  must(host.textures.resolve(host.recorder, samples, resolved,
                             VkImageResolve{Part().layers(), {}, Part().layers(), {}, {kOdd.width, kOdd.height, 1}}));
  EXPECT_TRUE(same(host.hostTexels(resolved), texels));
}

TEST_F(Reinterpreting, EveryKindOfSampleComesBackWithAllOfItsBits) {
  const Extent size{1030, 260};  // more than one tile each way, at scale 2
  const std::array<std::pair<VkFormat, Part>, 5> kinds{
      {{VK_FORMAT_R8_UNORM, {.texelBytes = 1}},
       {VK_FORMAT_R16G16B16A16_SFLOAT, {.texelBytes = 8}},
       {VK_FORMAT_D16_UNORM, {.aspect = kDepth.aspect, .texelBytes = 2}},
       {VK_FORMAT_D32_SFLOAT_S8_UINT, kDepth},
       {VK_FORMAT_D32_SFLOAT_S8_UINT, kStencil}}};
  for (const auto& [format, part] : kinds) {
    const Extent used = format == VK_FORMAT_R8_UNORM ? size : kEven;
    const TextureId from = texture(used, format, 2);
    const TextureId samples = multisampled(used.atLevel(1), format, 2);
    const TextureId back = texture(used, format, 2);
    const bool isFloatDepth = part.aspect == kDepth.aspect && part.texelBytes == 4;
    const Bytes texels = fillHostTexels(
        from, isFloatDepth ? depthNoise(used.scaled(2)) : noise(used.scaled(2), 1, part.texelBytes), part);
    copy(from, part, samples, part, Samples::SideBySide);
    copy(samples, part, back, part, Samples::SideBySide);
    EXPECT_TRUE(same(host.hostTexels(back, part), texels)) << "format " << format << ", aspect " << part.aspect;
  }
}

TEST_F(Reinterpreting, SamplesOfDepthBecomeTheSameSamplesOfColour) {
  const TextureId from = texture(kEven, VK_FORMAT_R32_SFLOAT, 2);
  const TextureId depth = multisampled(kEven.atLevel(1), VK_FORMAT_D32_SFLOAT, 2);
  const TextureId color = multisampled(kEven.atLevel(1), VK_FORMAT_R8G8B8A8_UNORM, 2);
  const TextureId back = texture(kEven, VK_FORMAT_R32_SFLOAT, 2);
  const Bytes texels = fillHostTexels(from, depthNoise(kEven.scaled(2)));
  copy(from, {}, depth, kDepth, Samples::SideBySide);
  copy(depth, kDepth, color, {});
  copy(color, {}, back, {}, Samples::SideBySide);
  EXPECT_TRUE(same(host.hostTexels(back), texels));
}

}  // namespace
}  // namespace renderscale::test
