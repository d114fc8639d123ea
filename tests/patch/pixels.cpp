#include "patch/pixels.hpp"

#include <algorithm>

namespace renderscale::test {
namespace {

/// In host texels. Below scale 1, the patcher keeps positions 1/128 away from a native texel's edge.
constexpr double kSlack = 0.01;
/// In native texels: more than a float's error in any test's coordinates.
constexpr double kNudge = 2e-4;

float label(Subresource where) { return static_cast<float>(10 * where.level + where.layer); }

Bytes patternTexels(const Image& image, Subresource where) {
  const Size size = image.size().atLevel(where.level);
  std::vector<Texel> texels;
  for (uint32_t y = 0; y < size.height; ++y) {
    for (uint32_t x = 0; x < size.width; ++x) {
      texels.push_back(
          {static_cast<float>(x), static_cast<float>(y), static_cast<float>(image.info().native.width), label(where)});
    }
  }
  return toBytes(texels);
}

bool rightOnSomeSide(const Judge& judge, Point at, const Texel& texel) {
  constexpr std::array<Point, 4> kSides{{{1, 1}, {-1, -1}, {1, -1}, {-1, 1}}};
  return std::ranges::any_of(kSides, [&](Point side) {
    return judge({at.x + side.x * kNudge, at.y + side.y * kNudge}, texel);
  });
}

}  // namespace

Image patternImage(const ImageInfo& info) {
  Image image(testDevice(), info);
  for (uint32_t level = 0; level < info.levels; ++level) {
    for (uint32_t layer = 0; layer < info.layers; ++layer) {
      image.write(patternTexels(image, {level, layer}), {level, layer});
    }
  }
  return image;
}

Image blankImage(const ImageInfo& info) {
  Image image(testDevice(), info);
  image.clear({{kUntouched[0], kUntouched[1], kUntouched[2], kUntouched[3]}});
  return image;
}

Point scaleOf(const Image& image, uint32_t level) {
  const Size host = image.size().atLevel(level);
  const Size native = image.info().native.atLevel(level);
  return {static_cast<double>(host.width) / native.width, static_cast<double>(host.height) / native.height};
}

Picture::Picture(const Image& image)
    : size_(image.size()), scale_(scaleOf(image)), texels_(fromBytes<Texel>(image.read(sizeof(Texel)))) {}

const Texel& Picture::at(Point position) const {
  return texels_.at(static_cast<size_t>(position.y * scale_.y) * size_.width +
                    static_cast<size_t>(position.x * scale_.x));
}

testing::AssertionResult everyPixel(const Image& image, const Judge& judge) {
  const Picture picture(image);
  const Point scale = scaleOf(image);
  const Size size = image.size();
  testing::AssertionResult failure = testing::AssertionFailure();
  int wrong = 0;
  for (uint32_t y = 0; y < size.height; ++y) {
    for (uint32_t x = 0; x < size.width; ++x) {
      const Point centre{(x + 0.5) / scale.x, (y + 0.5) / scale.y};
      if (rightOnSomeSide(judge, centre, picture.at(centre)) || ++wrong > 3) continue;
      failure << "pixel " << x << ", " << y << " (native " << centre.x << ", " << centre.y << ") holds "
              << testing::PrintToString(picture.at(centre)) << "; ";
    }
  }
  return wrong == 0 ? testing::AssertionSuccess() : failure << wrong << " of " << size.area() << " are wrong";
}

bool comesFrom(const Texel& texel, const Image& pattern, Point low, Point high, Subresource where) {
  const Size native = pattern.info().native.atLevel(where.level);
  // Robust image access, which Vulkan 1.3 requires, reads zeros there.
  if (low.x < 0 || low.y < 0 || low.x >= native.width || low.y >= native.height) return texel[2] == 0;
  const auto overlaps = [](double host, double from, double to, double scale) {
    return from * scale - kSlack < host + 1 && host < to * scale + kSlack;
  };
  // From scale 1 up, a fetch goes to the nearest host texel that its native texel owns.
  const auto fits = [&](double host, double from, double to, double scale) {
    const auto owned = [scale](double at, double owner) {
      const double first = std::ceil(owner * scale - 0.5 - kNudge);
      const double end = std::ceil((owner + 1) * scale - 0.5 - kNudge);
      return (std::clamp(std::floor(at * scale), first, end - 1) + 0.5) / scale;
    };
    if (overlaps(host, from, to, scale)) return true;
    return scale >= 1 && overlaps(host, owned(from, std::floor(from)), owned(to, std::floor(from)), scale);
  };
  const Point scale = scaleOf(pattern, where.level);
  return fits(texel[0], low.x, high.x, scale.x) && fits(texel[1], low.y, high.y, scale.y) &&
         texel[2] == static_cast<float>(pattern.info().native.width) && texel[3] == label(where);
}

Judge reading(const Image& pattern, const Mapping& mapping, Subresource where) {
  return [=](Point at, const Texel& texel) {
    const Point place = mapping(at);
    return comesFrom(texel, pattern, place, place, where);
  };
}

Judge showing(const Mapping& mapping) {
  return [=](Point at, const Texel& texel) {
    const Point expected = mapping(at);
    return std::abs(texel[0] - expected.x) < kSlack && std::abs(texel[1] - expected.y) < kSlack;
  };
}

Judge equalTo(const Texel& expected) {
  return [=](Point, const Texel& texel) { return texel == expected; };
}

}  // namespace renderscale::test
