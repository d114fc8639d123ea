// The filters that draw a picture into a window.
#include <numeric>

#include <renderscale/vulkan/output_filter.hpp>

#include "pictures.hpp"

namespace renderscale::test {
namespace {

using vulkan::Filter;

class Output : public testing::Test {
public:
  /// Draws the texture over a native one of this size.
  std::vector<float> show(TextureId id, Extent size, vulkan::FilterOptions filter, VkRect2D crop = {},
                          bool flipY = false, VkFormat format = VK_FORMAT_UNDEFINED) {
    const TextureId window = host.texture(size, {kFormat});
    must(host.textures.overrideScale(window, 1));
    host.enterRenderPass(asTarget(host, window), window);
    must(output.draw(host.recorder,
                     {.view = host.textures.view(id),
                      .resolution = host.state(id).resolution,
                      .crop = crop,
                      .flipY = flipY,
                      .format = format},
                     {{}, {size.width, size.height}}, filter));
    return fromBytes<float>(host.hostTexels(window));
  }
  TextureId paint(const std::string& value) {
    const TextureId id = host.texture(kEven, {kFormat});
    host.draw(host.program({.fragment = painting("vec4(" + value + ")"), .state = {kFormat}}), {id});
    return id;
  }
  /// A native texture with this value at each texel's centre.
  TextureId picture(Extent size, const std::function<double(double, double)>& value) {
    const TextureId id = host.texture(size, {kFormat});
    host.upload(id, toBytes(sampled(size, 1, value)));
    return id;
  }
  static std::vector<float> sampled(Extent size, double step, const std::function<double(double, double)>& value) {
    std::vector<float> values;
    for (uint32_t y = 0; y < size.height; ++y) {
      for (uint32_t x = 0; x < size.width; ++x)
        values.push_back(static_cast<float>(value((x + 0.5) * step, (y + 0.5) * step)));
    }
    return values;
  }

  static constexpr VkFormat kFormat = VK_FORMAT_R32_SFLOAT;
  Host host{3};
  vulkan::OutputFilter output = must(vulkan::OutputFilter::create(host.context, {.format = kFormat}));
};

TEST_F(Output, TheAreaFilterKeepsTheSupersamplingThatBilinearLoses) {
  const TextureId corners =
      picture(kEven.scaled(3), [](double x, double y) { return std::fmod(x, 3) < 1 && std::fmod(y, 3) < 1; });
  for (const float pixel : show(corners, kEven, {Filter::Area})) ASSERT_NEAR(pixel, 1. / 9, 1e-4);
  for (const float pixel : show(corners, kEven, {Filter::Bilinear})) ASSERT_NEAR(pixel, 0, 1e-4);
  for (const Extent window : {Extent{37, 23}, Extent{301, 150}}) {
    const std::vector<float> pixels = show(corners, window, {Filter::Area});
    EXPECT_NEAR(std::reduce(pixels.begin(), pixels.end(), 0.) / static_cast<double>(pixels.size()), 1. / 9, 1e-4);
  }
}

TEST_F(Output, CropsFlipsAndInterpolates) {
  const TextureId ramp = paint("gl_FragCoord.y");
  const VkRect2D crop{{8, 10}, {4, 2}};
  const std::vector<float> nearest = show(ramp, {1, 12}, {Filter::Nearest}, crop, /*flipY=*/true);
  const std::vector<float> bilinear = show(ramp, {1, 12}, {Filter::Bilinear}, crop);
  for (size_t y = 0; y < 12; ++y) {
    const size_t texel = y / 2;
    EXPECT_NEAR(nearest[y], 12 - (static_cast<double>(texel) + 0.5) / 3, 1e-4);
    EXPECT_NEAR(bilinear[y], 10 + std::clamp(static_cast<double>(y) + 0.5, 1., 11.) / 6, 1e-4);
  }
}

TEST_F(Output, BlackAndWhiteAverageToHalfTheLight) {
  const TextureId stripes = picture(kEven, [](double x, double) { return static_cast<int>(x) % 2; });
  for (const Filter filter : {Filter::Area, Filter::Bilinear, Filter::Bicubic, Filter::Sharp}) {
    EXPECT_NEAR(show(stripes, kEven.atLevel(1), {filter})[16], 0.5, 1e-3);
    EXPECT_NEAR(show(stripes, kEven.atLevel(1), {.filter = filter, .linearLight = true})[16], 0.7354, 1e-3);
  }
  const auto ramp = [](double x, double) { return x / kEven.width; };
  const std::vector<float> kept = show(picture(kEven, ramp), kEven, {.linearLight = true});
  for (size_t x = 0; x < kEven.width; ++x) EXPECT_NEAR(kept[x], sampled(kEven, 1, ramp)[x], 1e-4);
}

TEST_F(Output, GivenTheFormatTheSamplerGivesTheSamePicture) {
  constexpr VkFormat kBytes = VK_FORMAT_R8G8B8A8_UNORM;
  constexpr VkFormat kDecoded = VK_FORMAT_R8G8B8A8_SRGB;
  const TextureId plain = host.texture(kOdd, {kBytes});
  const TextureId decoded = host.texture(kOdd, {kDecoded});
  for (const TextureId id : {plain, decoded}) host.upload(id, noise(kOdd));
  const VkRect2D crop{{3, 5}, {48, 32}};
  for (const Extent window : {Extent{24, 16}, Extent{11, 7}, Extent{37, 23}, Extent{101, 75}}) {
    for (const Filter filter : {Filter::Area, Filter::Bilinear, Filter::Nearest}) {
      for (const bool linearLight : {false, true}) {
        const vulkan::FilterOptions options{.filter = filter, .linearLight = linearLight};
        const std::vector<float> fetched = show(plain, window, options, crop, /*flipY=*/true);
        const std::vector<float> blended =
            show(linearLight ? decoded : plain, window, options, crop, /*flipY=*/true, linearLight ? kDecoded : kBytes);
        for (size_t i = 0; i < fetched.size(); ++i)
          ASSERT_NEAR(blended[i], fetched[i], 2. / 255) << window.width << ' ' << linearLight << ' ' << i;
      }
    }
  }
}

TEST_F(Output, BicubicFollowsAParabolaAndSkipsNoTexel) {
  const auto parabola = [](double x, double) { return x * x / 16; };
  const std::vector<float> pixels = show(picture({16, 1}, parabola), {80, 1}, {Filter::Bicubic});
  for (size_t x = 10; x < 70; ++x) EXPECT_NEAR(pixels[x], sampled({80, 1}, 0.2, parabola)[x], 1e-4);
  const TextureId dots = picture({80, 1}, [](double x, double) { return static_cast<int>(x) % 5 == 0; });
  EXPECT_NEAR(show(dots, {16, 1}, {Filter::Bicubic})[8], 0.2, 1e-3);
}

TEST_F(Output, TheSharpFilterGivesTruerEdgesThanBicubicAndNoHalo) {
  const auto disc = [](double x, double y) { return std::hypot(x - 32, y - 24) < 19 ? 0.75 : 0.25; };
  const TextureId id = picture(kEven, disc);
  const std::vector<float> truth = sampled(kEven.scaled(4), 0.25, disc);
  const auto errorOf = [&](vulkan::FilterOptions filter) {
    const std::vector<float> pixels = show(id, kEven.scaled(4), filter);
    const auto [least, most] = std::ranges::minmax(pixels);
    EXPECT_EQ(least >= 0.25 && most <= 0.75, filter.filter == Filter::Sharp);
    return std::transform_reduce(pixels.begin(), pixels.end(), truth.begin(), 0., std::plus(),
                                 [](double a, double b) { return (a - b) * (a - b); });
  };
  EXPECT_LT(errorOf({Filter::Sharp}), errorOf({Filter::Bicubic}));
  EXPECT_LT(errorOf({Filter::Sharp, 1}), errorOf({Filter::Sharp}));
  EXPECT_EQ(output.draw(host.recorder, {host.textures.view(id), {kEven}}, {{}, {1, 1}}, {Filter::Sharp, 2}).code,
            vulkan::kMisuse);
}

TEST(WholeFit, IsTheLargestMultipleOrElseALetterbox) {
  EXPECT_EQ(wholeFit({320, 240}, {1920, 1080}), (Rect{320, 60, 1280, 960}));
  EXPECT_EQ(wholeFit({640, 360}, {1280, 720}), (Rect{0, 0, 1280, 720}));
  EXPECT_EQ(wholeFit({640, 360}, {320, 400}), (Rect{0, 110, 320, 180}));
}

}  // namespace
}  // namespace renderscale::test
