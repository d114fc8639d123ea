#include "layer/frame.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace renderscale::test {
namespace {

double level(char byte) { return static_cast<unsigned char>(byte) / 255.0; }

}  // namespace

Frame Frame::parse(const std::string& ppm) {
  std::istringstream header(ppm);
  Frame frame;
  std::string word;
  if (!(header >> word >> frame.width >> frame.height >> word)) throw std::runtime_error("a frame is missing");
  frame.rgb = ppm.substr(ppm.size() - 3 * frame.width * frame.height);
  return frame;
}

Frame Frame::halved(double gamma) const {
  Frame half{width / 2, height / 2, {}};
  for (size_t y = 0; y < half.height; ++y) {
    for (size_t i = 0; i < 3 * half.width; ++i) {
      const size_t first = 6 * (y * width + i / 3) + i % 3;
      double sum = 0;
      for (const size_t at : {first, first + 3, first + 3 * width, first + 3 * width + 3})
        sum += std::pow(level(rgb[at]), gamma);
      half.rgb += static_cast<char>(std::lround(255 * std::pow(sum / 4, 1 / gamma)));
    }
  }
  return half;
}

double likeness(const Frame& a, const Frame& b) {
  if (a.width != b.width || a.height != b.height) return 0;
  double error = 0;
  for (size_t i = 0; i < a.rgb.size(); ++i) error += std::pow(level(a.rgb[i]) - level(b.rgb[i]), 2);
  return error == 0 ? 100 : std::min(99.0, 10 * std::log10(static_cast<double>(a.rgb.size()) / error));
}

double likenessToLarge(const Frame& small, const Frame& large) {
  return std::max(likeness(small, large.halved(1)), likeness(small, large.halved(2.2)));
}

}  // namespace renderscale::test
