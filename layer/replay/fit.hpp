// Finds the scale for `fit`: how much the program stretches its picture on the way into its window.
#pragma once

#include "layer/objects/images.hpp"

namespace renderscale::layer {

class Fit {
public:
  explicit Fit(Policy& policy) : policy_(policy) {}

  /// A copy, a blit or a single quad took one image into the other.
  void noteStretch(const Image& from, const Image& to, Scale by);
  /// Geometry was drawn into it, so it is a picture in its own right.
  void noteScene(const Image& image) { originOf(image).isScene = true; }
  /// Sets the policy's scale from the frame that this window shows.
  void endFrame(const Image& window);
  /// Lets go of the images that it held at the window's size.
  void stop();

private:
  /// Where an image's content came from, in the last frame that wrote it.
  struct Origin {
    TextureId texture;
    uint64_t frame = 0;
    bool isScene = false;
    TextureId source{};  ///< the largest
    uint64_t area = 0;
    float stretch = 1;
  };

  Origin& originOf(const Image& image);
  /// Lists the images behind the window that have its size. Nothing, if the frame shows no picture that can grow.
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
