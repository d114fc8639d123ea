// Draws a scaled picture into a window of any size.
#pragma once

#include <cstdint>
#include <memory>

#include <renderscale/export.h>
#include <renderscale/vulkan/recorder.hpp>

namespace renderscale::vulkan {

enum class Filter : uint8_t {
  Area,      ///< each pixel is the mean of all that it covers, so no supersampling is lost
  Bilinear,  ///< skips texels once the picture is over twice the window's size
  Nearest,
  Bicubic,  ///< Catmull-Rom, widened where the picture shrinks; it overshoots a little at edges
  Sharp,    ///< for a picture smaller than the window: smooths edges along their length, and adds no halo
};

struct FilterOptions {
  Filter filter = Filter::Area;
  float sharpness = 0;  ///< from 0 to 1, for Filter::Sharp
  /// For sRGB values in a UNORM view, which most games present: filters the light that they stand for, so thin bright
  /// lines keep their brightness. The result is encoded again.
  bool linearLight = false;
};

/// A subpass with one single-sampled colour attachment, or else that attachment's format, for dynamic rendering.
struct OutputTarget {
  VkRenderPass renderPass = VK_NULL_HANDLE;
  uint32_t subpass = 0;
  VkFormat format = VK_FORMAT_UNDEFINED;
};

struct Picture {
  VkImageView view = VK_NULL_HANDLE;  ///< 2D and single-sampled. An sRGB view is averaged in linear light
  Resolution resolution{};
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  VkRect2D crop{};  ///< in native texels; all of it, if empty
  bool flipY = false;
};

/// For one thread at a time.
class RENDERSCALE_API OutputFilter {
public:
  static Expected<OutputFilter> create(Context& context, const OutputTarget& target);
  OutputFilter(OutputFilter&&) noexcept;
  OutputFilter& operator=(OutputFilter&&) noexcept;
  ~OutputFilter();

  /// Fills `where`, in the target's pixels, inside the host's render pass. Overwrites the graphics pipeline, its
  /// descriptor sets, the push constants and all dynamic state.
  Status draw(Recorder& recorder, const Picture& picture, VkRect2D where, const FilterOptions& options);
  Status draw(Recorder& recorder, const Picture& picture, VkRect2D where, Filter filter = Filter::Area) {
    return draw(recorder, picture, where, FilterOptions{filter});
  }

private:
  struct RENDERSCALE_PRIVATE State;
  explicit OutputFilter(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace renderscale::vulkan
