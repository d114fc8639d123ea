#include "tools/verify/judge.hpp"

#include <bit>
#include <limits>

namespace renderscale::verify {
namespace {

constexpr size_t kChannels = std::tuple_size_v<Texel>;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// A channel's span is how far its values spread over the native picture. Two values count as alike if they differ by
/// at most this share of the span. For a span of 1, that is about two steps of an 8-bit colour.
constexpr float kAlike = 0.01F;
/// No span counts as less than this. In a nearly flat channel, mere rounding would otherwise exceed the tolerance.
constexpr float kLeastSpan = 0.2F;
/// A pixel is unsteady, which means that rounding decides it, if it differs among the native and the shaken pictures by
/// more than this share of the span.
constexpr float kUnsteady = 0.05F;

// A test fails once more than this share of the pixels is wrong. The first share is so small that one wrong row or
// column of a small picture exceeds it.
constexpr double kMostWrongCentres = 0.005;
constexpr double kMostWrongIfUnsteady = 0.1;
constexpr double kMostStrays = 0.02;
constexpr double kMostStraysIfBlind = 0.1;
constexpr double kMostWrongOnRamps = 0.5;
constexpr double kMostWrongMeans = 0.2;

struct Range {
  float low = kInfinity;
  float high = -kInfinity;

  /// After a NaN or an infinity, the range holds everything: the original's result is taken to be undefined there.
  void add(float value) {
    low = std::isfinite(value) ? std::min(low, value) : -kInfinity;
    high = std::isfinite(value) ? std::max(high, value) : kInfinity;
  }
  void addAround(const Picture& picture, int x, int y, size_t c) {
    for (int row = y - 1; row <= y + 1; ++row)
      for (int column = x - 1; column <= x + 1; ++column) add(picture.at(column, row)[c]);
  }
  [[nodiscard]] float width() const { return high - low; }
  [[nodiscard]] bool holds(float value, float slack) const {
    return !std::isfinite(width()) || (value >= low - slack && value <= high + slack);
  }
};

/// For each channel, the highest value minus the lowest, leaving out the top and the bottom 1% of the values.
Texel spansOf(const Picture& picture) {
  Texel spans{};
  std::vector<float> values;
  for (size_t c = 0; c < kChannels; ++c) {
    values.clear();
    for (const Texel& texel : picture.texels)
      if (std::isfinite(texel[c])) values.push_back(texel[c]);
    if (values.empty()) continue;
    const auto ranked = [&](size_t rank) {
      std::ranges::nth_element(values, values.begin() + static_cast<ptrdiff_t>(rank));
      return values[rank];
    };
    const size_t extremes = values.size() / 100;
    spans[c] = ranked(values.size() - 1 - extremes) - ranked(extremes);
  }
  return spans;
}

/// The host pixels that a native pixel owns.
struct Owned {
  int left, top, right, bottom;

  template <class Visit>
  void forEach(Visit visit) const {
    for (int y = top; y < bottom; ++y)
      for (int x = left; x < right; ++x) visit(x, y);
  }
  [[nodiscard]] int count() const { return (right - left) * (bottom - top); }
};

/// Compares one scaled picture with the oracle, and keeps a mark for each host pixel that a test finds wrong.
class Comparison {
public:
  Comparison(const Oracle& oracle, const Picture& scaled)
      : oracle_(oracle), scaled_(scaled), spans_(spansOf(oracle.native)), marks_(scaled.texels.size()) {
    for (float& span : spans_) span = std::max(span, kLeastSpan);
  }

  /// Calls `visit(x, y, owned)` for each native pixel that owns a host pixel. Below scale 1, some own none.
  template <class Visit>
  void forEachPixel(Visit visit) const {
    const Resolution both{oracle_.native.size, scaled_.size};
    for (int y = 0; y < oracle_.native.height(); ++y) {
      Owned owned{0, both.y().edge(y), 0, both.y().edge(y + 1)};
      for (int x = 0; x < oracle_.native.width(); ++x) {
        owned.left = std::exchange(owned.right, both.x().edge(x + 1));
        if (owned.count() > 0) visit(x, y, owned);
      }
    }
  }

  [[nodiscard]] float span(size_t c) const { return spans_[c]; }
  [[nodiscard]] float tolerance(int x, int y, size_t c) const {
    return kAlike * std::max(spans_[c], std::abs(oracle_.native.at(x, y)[c]) / 10);
  }

  /// The values that a native pixel takes as rounding falls one way or another.
  [[nodiscard]] Range shaken(int x, int y, size_t c) const {
    Range range;
    range.add(oracle_.native.at(x, y)[c]);
    for (const Picture* picture : oracle_.shaken) range.add(picture->at(x, y)[c]);
    return range;
  }
  [[nodiscard]] bool isUnsteady(int x, int y) const {
    for (size_t c = 0; c < kChannels; ++c)
      if (const float width = shaken(x, y, c).width(); std::isfinite(width) && width > kUnsteady * spans_[c])
        return true;
    return false;
  }
  [[nodiscard]] size_t countUnsteady() const {
    size_t count = 0;
    if (!oracle_.shaken.empty())
      forEachPixel(
          [&](int x, int y, Owned owned) { count += isUnsteady(x, y) ? static_cast<size_t>(owned.count()) : 0; });
    return count;
  }

  /// Whether the host pixel has the value of the native pixel (x, y), or else the value that the fine picture has
  /// there. The two can differ where a shader takes derivatives, which rightly make edges sharper at a higher scale. If
  /// a derivative does harm, the ramps show that.
  [[nodiscard]] bool matches(int x, int y, int hostX, int hostY) const {
    for (size_t c = 0; c < kChannels; ++c) {
      const float value = scaled_.at(hostX, hostY)[c];
      const Range range = shaken(x, y, c);
      if (range.holds(value, range.width() + tolerance(x, y, c))) continue;
      if (!oracle_.fine || !(std::abs(oracle_.fine->at(hostX, hostY)[c] - value) <= tolerance(x, y, c))) return false;
    }
    return true;
  }

  void mark(int hostX, int hostY) { marks_[scaled_.indexOf(hostX, hostY)] = true; }
  void mark(Owned owned) {
    owned.forEach([&](int x, int y) { mark(x, y); });
  }
  void unmarkAll() { marks_.assign(marks_.size(), false); }

  /// Whether some 4x4 native pixels are all marked. That is a wrong sprite, however small a share of the picture it is.
  [[nodiscard]] bool hasMarkedBlock() const {
    constexpr int kSide = 4;
    std::vector<int> heights(static_cast<size_t>(oracle_.native.width()));
    int width = 0;
    bool found = false;
    forEachPixel([&](int x, int y, Owned owned) {
      int& height = heights[static_cast<size_t>(x)];
      height = marks_[scaled_.indexOf(owned.left, owned.top)] && !isUnsteady(x, y) ? height + 1 : 0;
      width = height < kSide ? 0 : x == 0 ? 1 : width + 1;
      found = found || width == kSide;
    });
    return found;
  }

  /// A mismatch if more than `share` of `among` host pixels are marked. A share of the unsteady pixels is allowed on
  /// top of that.
  std::optional<Mismatch> verdict(Fault fault, double share, std::optional<size_t> among = {}) const {
    const auto wrong = static_cast<size_t>(std::ranges::count(marks_, true));
    const auto allowed = share * static_cast<double>(among.value_or(marks_.size()));
    if (static_cast<double>(wrong) <= allowed ||
        static_cast<double>(wrong) <= allowed + kMostWrongIfUnsteady * static_cast<double>(countUnsteady()))
      return std::nullopt;
    return Mismatch{fault, wrong, marks_.size(), 0, marks_};
  }

private:
  const Oracle& oracle_;
  const Picture& scaled_;
  Texel spans_;
  std::vector<bool> marks_;
};

/// The plane that fits one channel of the picture around a native pixel.
struct Slope {
  Slope(const Picture& picture, int x, int y, size_t c)
      : value(picture.at(x, y)[c]),
        across((picture.at(x + 1, y)[c] - picture.at(x - 1, y)[c]) / 2),
        down((picture.at(x, y + 1)[c] - picture.at(x, y - 1)[c]) / 2) {
    for (int row = -2; row <= 2; ++row) {
      for (int column = -2; column <= 2; ++column) {
        const float off = picture.at(x + column, y + row)[c] - at(static_cast<float>(column), static_cast<float>(row));
        bumps = std::isfinite(off) ? std::max(bumps, std::abs(off)) : kInfinity;
      }
    }
  }

  [[nodiscard]] float at(float right, float below) const { return value + across * right + down * below; }
  /// How much error comes from storing colours in 8 bits: 1/255 if the values here look like such colours, or else 0.
  /// Between two native pixels, a value may rightly be rounded up or down by that step.
  [[nodiscard]] float grain() const {
    const auto isStep = [](float number) { return std::abs(std::remainder(number * UINT8_MAX, 1.F)) < 0.001F; };
    return isStep(value) && isStep(2 * across) && isStep(2 * down) ? 1.F / UINT8_MAX : 0;
  }
  [[nodiscard]] float steepness() const { return std::abs(across) + std::abs(down); }

  float value;
  float across;
  float down;
  float bumps = 0;  ///< how far the picture strays from the plane within two pixels
};

/// One native pixel on an even slope.
struct RampPixel {
  const Slope& slope;
  int x, y;
  Owned owned;
  Scale scale;

  /// The distance from the native pixel's centre to a host pixel's, in native pixels: -1/3, 0 or 1/3 at scale 3.
  [[nodiscard]] float right(int hostX) const {
    return (static_cast<float>(hostX) + 0.5F) / scale.x - static_cast<float>(x) - 0.5F;
  }
  [[nodiscard]] float below(int hostY) const {
    return (static_cast<float>(hostY) + 0.5F) / scale.y - static_cast<float>(y) - 0.5F;
  }

  /// How much detail the original itself has inside this native pixel, going by the fine picture. Following the slope
  /// doesn't count as detail, and nor does repeating the values of nearby native pixels.
  [[nodiscard]] float ownDetail(const Oracle& oracle, size_t c) const {
    if (!oracle.fine) return 0;
    Range fromSlope;
    float fromSteps = 0;
    owned.forEach([&](int hostX, int hostY) {
      const float value = oracle.fine->at(hostX, hostY)[c];
      fromSlope.add(value - slope.at(right(hostX), below(hostY)));
      float nearest = kInfinity;
      for (int row = y - 1; row <= y + 1; ++row)
        for (int column = x - 1; column <= x + 1; ++column)
          nearest = std::min(nearest, std::abs(value - oracle.native.at(column, row)[c]));
      fromSteps = std::max(fromSteps, nearest);
    });
    return std::min(fromSlope.width(), fromSteps);
  }

  /// Whether each host pixel lies between the native pixel's value and the slope's value at its own place, on each
  /// axis. If native pixels read 10, 11, 12, then at scale 3 the last host pixel of the 11 may read from 11 to 11.33.
  [[nodiscard]] bool isFollowedBy(const Picture& scaled, size_t c, float slack) const {
    bool follows = true;
    owned.forEach([&](int hostX, int hostY) {
      Range range;
      for (const float across : {0.F, right(hostX)})
        for (const float down : {0.F, below(hostY)}) range.add(slope.at(across, down));
      follows &= range.holds(scaled.at(hostX, hostY)[c], slack);
    });
    return follows;
  }
};

std::optional<Obstacle> dullnessOf(const Output& output) {
  if (!output.isWritten) return Obstacle::Blank;
  if (output.isBuffer()) return std::nullopt;
  const std::vector<Texel>& texels = output.picture.texels;
  const Texel spans = spansOf(output.picture);
  // A picture whose values span only a few steps of an 8-bit colour proves little, so it counts as flat.
  if (std::ranges::max(spans) > 10 * kAlike * kLeastSpan) return std::nullopt;
  const auto most = [&](auto holds) {
    return static_cast<size_t>(std::ranges::count_if(texels, holds)) > texels.size() / 2;
  };
  if (most([](const Texel& texel) { return !std::isfinite(texel[0] + texel[1] + texel[2] + texel[3]); }))
    return Obstacle::NotANumber;
  return most([](const Texel& texel) { return texel[0] == 0 && texel[1] == 0 && texel[2] == 0; }) ? Obstacle::Blank
                                                                                                  : Obstacle::Constant;
}

}  // namespace

std::string_view name(Fault fault) {
  constexpr std::array kNames{"driver", "scale_one", "buffer", "centres", "strays", "texels", "ramp", "pattern"};
  return kNames.at(static_cast<size_t>(fault));
}

std::string_view describe(Fault fault) {
  constexpr std::array kTexts{"the driver runs the original, but not the patched shader",
                              "are not bit for bit the original's",
                              "are not the original's",
                              "are not what the native picture has in their place",
                              "are unlike anything that the original draws near them",
                              "come from another native texel than at whole scales",
                              "are shifted or form a sawtooth, where the native picture is an even slope",
                              "are much lighter or darker than the native picture, as when a pattern is lost"};
  return kTexts.at(static_cast<size_t>(fault));
}

std::optional<Mismatch> compareCentres(const Oracle& oracle, const Picture& scaled) {
  Comparison comparison(oracle, scaled);
  comparison.forEachPixel([&](int x, int y, Owned owned) {
    if (!comparison.matches(x, y, (owned.left + owned.right) / 2, (owned.top + owned.bottom) / 2))
      comparison.mark(owned);
  });
  return comparison.verdict(Fault::Centres, comparison.hasMarkedBlock() ? 0 : kMostWrongCentres);
}

std::optional<Mismatch> compareTexels(const Oracle& oracle, const Picture& scaled) {
  Comparison comparison(oracle, scaled);
  comparison.forEachPixel([&](int x, int y, Owned owned) {
    owned.forEach([&](int hostX, int hostY) {
      if (!comparison.matches(x, y, hostX, hostY)) comparison.mark(hostX, hostY);
    });
  });
  return comparison.verdict(Fault::Texels, kMostWrongCentres);
}

std::optional<Mismatch> findStrays(const Oracle& oracle, const Picture& scaled) {
  Comparison comparison(oracle, scaled);
  comparison.forEachPixel([&](int x, int y, Owned owned) {
    for (size_t c = 0; c < kChannels; ++c) {
      Range near = comparison.shaken(x, y, c);
      near.addAround(oracle.native, x, y, c);
      const float tolerance = comparison.tolerance(x, y, c);
      owned.forEach([&](int hostX, int hostY) {
        const auto isIn = [&](const Range& range) {
          return range.holds(scaled.at(hostX, hostY)[c], range.width() / 2 + tolerance);
        };
        if (isIn(near)) return;
        Range wider = near;
        if (oracle.fine) wider.addAround(*oracle.fine, hostX, hostY, c);
        if (!isIn(wider)) comparison.mark(hostX, hostY);
      });
    }
  });
  return comparison.verdict(Fault::Strays, oracle.isBlind ? kMostStraysIfBlind : kMostStrays);
}

std::optional<Mismatch> compareRamps(const Oracle& oracle, const Picture& scaled) {
  // How far a slope may be shifted, in native pixels. At scale 3, reading one host texel too far shifts it by 0.33.
  constexpr float kLongestShift = 0.2F;
  Comparison comparison(oracle, scaled);
  const Scale scale = Resolution{oracle.native.size, scaled.size}.scale();
  // Only at an odd whole scale does a host texel lie at the centre of each native one. At other scales, the nearest may
  // be half a host texel away, so that much more shift is allowed.
  const bool isExact = scale.x == scale.y && std::fmod(scale.x, 2.F) == 1;
  const float shift = kLongestShift + (isExact ? 0 : 0.5F / std::min(scale.x, scale.y));
  for (size_t c = 0; c < kChannels; ++c) {
    size_t even = 0;
    comparison.unmarkAll();
    comparison.forEachPixel([&](int x, int y, Owned owned) {
      const Slope slope(oracle.native, x, y, c);
      if (!(slope.steepness() > comparison.span(c) / 500 && slope.bumps < slope.steepness() / 4)) return;
      even += static_cast<size_t>(owned.count());
      const RampPixel pixel{slope, x, y, owned, scale};
      const float slack = shift * slope.steepness() + slope.bumps + slope.grain() + comparison.shaken(x, y, c).width();
      if (!pixel.isFollowedBy(scaled, c, slack) &&
          !pixel.isFollowedBy(scaled, c, slack + 2 * pixel.ownDetail(oracle, c)))
        comparison.mark(owned);
    });
    if (even < scaled.texels.size() / 4) continue;
    if (auto mismatch = comparison.verdict(Fault::Ramp, kMostWrongOnRamps, even)) return mismatch;
  }
  return std::nullopt;
}

std::optional<Mismatch> compareMeans(const Oracle& oracle, const Picture& scaled) {
  constexpr float kVisible = 0.25F;
  Comparison comparison(oracle, scaled);
  comparison.forEachPixel([&](int x, int y, Owned owned) {
    for (size_t c = 0; c < kChannels; ++c) {
      float sum = 0;
      owned.forEach([&](int hostX, int hostY) { sum += scaled.at(hostX, hostY)[c]; });
      // The shaken pictures are no excuse here. A pattern such as mod(x + y, 2) < 0.5 may lie exactly on a tie, so that
      // they differ at its pixels, and losing the pattern would then go unnoticed.
      Range range;
      range.add(oracle.native.at(x, y)[c]);
      const float slack = kVisible / kAlike * comparison.tolerance(x, y, c);
      if (!range.holds(sum / static_cast<float>(owned.count()), slack)) comparison.mark(owned);
    }
  });
  return comparison.verdict(Fault::Pattern, kMostWrongMeans);
}

std::optional<Mismatch> compareBits(const Output& native, const Output& other) {
  const size_t count = native.isBuffer() ? native.bits.size() : native.picture.texels.size();
  const size_t stride = native.bits.size() / count;
  Mismatch mismatch{Fault::ScaleOne, 0, count, 0, std::vector<bool>(count)};
  for (size_t i = 0; i < native.bits.size(); ++i) {
    if (native.bits[i] == other.bits[i]) continue;
    const auto valueIn = [&](const Output& output) {
      return output.isBuffer() ? 0 : output.picture.texels[i / stride][i % stride];
    };
    if (std::isnan(valueIn(native)) && std::isnan(valueIn(other))) continue;  // Vulkan doesn't say which bits a NaN has
    mismatch.marks[i / stride] = true;
    mismatch.largest = std::max(mismatch.largest, std::abs(valueIn(native) - valueIn(other)));
  }
  mismatch.wrong = static_cast<size_t>(std::ranges::count(mismatch.marks, true));
  return mismatch.wrong > 0 ? std::optional(mismatch) : std::nullopt;
}

std::optional<Mismatch> compareBuffers(const Output& native, const Output& scaled) {
  Mismatch mismatch{Fault::Buffer, 0, native.bits.size()};
  for (size_t i = 0; i < native.bits.size(); ++i) {
    const auto expected = std::bit_cast<float>(native.bits[i]);
    // A word's type is unknown here. Read as a float, a small integer is denormal, so it gets no tolerance.
    const bool isClose = std::isnormal(expected) &&
                         std::abs(std::bit_cast<float>(scaled.bits[i]) - expected) <= std::abs(expected) * kAlike / 10;
    mismatch.wrong += native.bits[i] != scaled.bits[i] && !isClose ? 1U : 0U;
  }
  return mismatch.wrong > 0 ? std::optional(mismatch) : std::nullopt;
}

bool isUnsteady(const Oracle& oracle) {
  return Comparison(oracle, oracle.native).countUnsteady() > oracle.native.texels.size() / 2;
}

std::optional<Obstacle> dullnessOf(const Outputs& outputs) {
  Obstacle best = Obstacle::Blank;
  for (const Output& output : outputs) {
    const std::optional<Obstacle> dullness = dullnessOf(output);
    if (!dullness) return std::nullopt;
    if (best != Obstacle::Constant && dullness != Obstacle::Blank) best = *dullness;
  }
  return best;
}

}  // namespace renderscale::verify
