// Draws a scaled picture into a window of any size.
#pragma once

#include <cstdint>
#include <memory>

#include <renderscale/export.h>
#include <renderscale/vulkan/recorder.hpp>

namespace renderscale::vulkan {

enum class Filter : uint8_t {
  Area,      ///< each pixel is the mean of all texels that it covers, so supersampling is kept
  Bilinear,  ///< blends four texels, so it skips some if the picture is over twice the window's size
  Nearest,
  Bicubic,  ///< Catmull-Rom, widened where the picture shrinks; it overshoots a little at edges
  Sharp,    ///< for a picture smaller than the window: smooths edges along their length, and adds no halo
};

struct FilterOptions {
  Filter filter = Filter::Area;
  float sharpness = 0;  ///< from 0 to 1, for Filter::Sharp
  /// Set this if the picture holds sRGB values in a UNORM view, as in most games. The filter then decodes them,
  /// averages the light and encodes the result, so that thin bright lines keep their brightness.
  bool linearLight = false;
};

/// What the filter draws into. Give a subpass with one single-sampled colour attachment or, for dynamic rendering, that
/// attachment's format.
struct OutputTarget {
  VkRenderPass renderPass = VK_NULL_HANDLE;
  uint32_t subpass = 0;
  VkFormat format = VK_FORMAT_UNDEFINED;
};

struct Picture {
  VkImageView view = VK_NULL_HANDLE;  ///< 2D and single-sampled; an sRGB view is averaged in linear light
  Resolution resolution{};
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  VkRect2D crop{};  ///< the part to show, in native texels; if it is empty, the whole picture
  bool flipY = false;
  /// The view's format, which is optional, and only for an image of optimal tiling. With it, the area and bilinear
  /// filters let the GPU's sampler blend the texels, which is faster. With an sRGB format and `linearLight`, the
  /// sampler also decodes them, and the filter only encodes the result.
  VkFormat format = VK_FORMAT_UNDEFINED;
};

/// Use an output filter from one thread at a time.
class RENDERSCALE_API OutputFilter {
public:
  static Expected<OutputFilter> create(Context& context, const OutputTarget& target);
  OutputFilter(OutputFilter&&) noexcept;
  OutputFilter& operator=(OutputFilter&&) noexcept;
  ~OutputFilter();

  /// Draws the picture into the rectangle `where`, which is in the window's pixels. Call it inside your render pass. It
  /// overwrites the graphics pipeline, its descriptor sets, the push constants and all dynamic state.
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
