#include "layer/replay/fit.hpp"

namespace renderscale::layer {

Fit::Origin& Fit::originOf(const Image& image) {
  if (image.texture.index >= origins_.size()) origins_.resize(image.texture.index + 1);
  Origin& origin = origins_[image.texture.index];
  if (origin.texture != image.texture || origin.frame != frame_) origin = {image.texture, frame_};
  return origin;
}

void Fit::noteStretch(const Image& from, const Image& to, Scale by) {
  // These limits rule out images that can't be the program's screen. No console's screen is smaller than kSmallest, or
  // is stretched more than kMostSquash times as much along one axis as along the other.
  constexpr Extent kSmallest{160, 100};
  constexpr float kMostSquash = 2.5;
  const auto [width, height] = from.size();
  const auto [least, most] = std::minmax(by.x, by.y);
  if (!from.isDrawn || &from == &to || from.aspects() != VK_IMAGE_ASPECT_COLOR_BIT || width < kSmallest.width ||
      height < kSmallest.height || !(most <= least * kMostSquash)) {
    return;
  }
  Origin& origin = originOf(to);
  if (uint64_t{width} * height <= origin.area) return;
  origin.source = from.texture;
  origin.area = uint64_t{width} * height;
  origin.stretch = most;
}

std::optional<float> Fit::measure(TextureId window) {
  constexpr size_t kMostCopies = 4;
  constexpr float kSameSize = 1.05F;
  constexpr float kStep = 0.25;
  between_.clear();
  for (TextureId image = window; between_.size() <= kMostCopies; between_.push_back(image)) {
    if (image.index >= origins_.size() || origins_[image.index].texture != image) return {};
    const Origin& origin = origins_[image.index];
    if (origin.isScene) return 1;
    if (origin.stretch > kSameSize) return std::min(std::ceil(origin.stretch / kStep - 0.05F) * kStep, kMaxScale);
    image = origin.source;
  }
  return {};
}

void Fit::endFrame(const Image& window) {
  // A new scale converts every target, so it is adopted only after this many measurements in a row agree.
  constexpr uint32_t kSteadyFrames = 3;
  const std::optional<float> scale = measure(window.texture);
  ++frame_;
  if (!scale) return;
  if (std::exchange(proposed_, *scale) != *scale) proposedFor_ = 0;
  if (++proposedFor_ < kSteadyFrames) return;
  if (policy_.scale() != *scale) stop();
  policy_.setScale(*scale);
  if (*scale == 1) return;
  std::erase_if(held_, [&](TextureId image) { return !policy_.info(image); });
  for (const TextureId image : between_) {
    if (std::ranges::count(held_, image) == 0 && policy_.overrideScale(image, Scale())) held_.push_back(image);
  }
}

void Fit::stop() {
  for (const TextureId image : held_) policy_.overrideScale(image, std::nullopt);
  held_.clear();
}

}  // namespace renderscale::layer
