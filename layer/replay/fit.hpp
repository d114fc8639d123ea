// Finds the scale for `fit`: how much the program stretches its picture on the way into its window.
#pragma once

#include "layer/objects/images.hpp"

namespace renderscale::layer {

class Fit {
public:
  explicit Fit(Policy& policy) : policy_(policy) {}

  /// Notes that a copy, a blit or a single quad has put `from` into `to`, enlarged by the factor `by`.
  void noteStretch(const Image& from, const Image& to, Scale by);
  /// Notes that geometry was drawn into the image with a depth buffer. The search for a stretched source ends at such
  /// an image.
  void noteScene(const Image& image) { originOf(image).isScene = true; }
  /// Measures the stretch of the frame that this window shows, and sets the policy's scale once the result is steady.
  void endFrame(const Image& window);
  /// Lets the images that endFrame() has held native be scaled again.
  void stop();

private:
  /// Where an image's content came from, in the last frame that wrote it.
  struct Origin {
    TextureId texture;
    uint64_t frame = 0;
    bool isScene = false;
    TextureId source{};  ///< the largest image that was put into this one
    uint64_t area = 0;
    float stretch = 1;
  };

  Origin& originOf(const Image& image);
  /// Follows the sources back from the window to the first one that is stretched, and returns the stretch, rounded up
  /// to a quarter. Lists the unstretched images on the way in between_. Returns 1 if a scene comes first, and nothing
  /// if neither is found.
  std::optional<float> measure(TextureId window);

  Policy& policy_;
  std::vector<Origin> origins_;  ///< by TextureId::index
  std::vector<TextureId> between_;
  std::vector<TextureId> held_;
  uint64_t frame_ = 1;
  float proposed_ = 1;
  uint32_t proposedFor_ = 0;
};

}  // namespace renderscale::layer
