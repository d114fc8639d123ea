#include "tools/verify/difference.hpp"

namespace renderscale::verify {

Pictures picturesOf(const Picture& native, const Picture& scaled, const std::vector<bool>& marks) {
  // Colours are shown as they are. Other numbers are squeezed in between black and white.
  float low = 0;
  float high = 1;
  for (const Texel& texel : native.texels) {
    for (const float value : {texel[0], texel[1], texel[2]}) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  const auto shown = [&](Picture picture) {
    for (Texel& texel : picture.texels)
      for (float& value : texel) value = (value - low) / (high - low);
    return picture;
  };

  Pictures pictures{shown(native), shown(scaled), {}};
  const Picture blocks = resizedAsBlocks(pictures.native, scaled.size);
  pictures.difference = {scaled.size, [&](int x, int y) {
                           constexpr float kGain = 4;
                           float most = 0;
                           for (size_t c = 0; c < 4; ++c)
                             most = std::max(most, kGain * std::abs(pictures.scaled.at(x, y)[c] - blocks.at(x, y)[c]));
                           const bool isWrong = !marks.empty() && marks[scaled.indexOf(x, y)];
                           return isWrong ? Texel{1, 0, 0, 1} : Texel{most, most, most, 1};
                         }};
  return pictures;
}

}  // namespace renderscale::verify
