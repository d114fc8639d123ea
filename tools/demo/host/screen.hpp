// Draws the game's pictures into a window's image or a screenshot, through the library's output filter.
#pragma once

#include <vector>

#include <renderscale/vulkan/output_filter.hpp>

#include "host/gpu.hpp"

namespace renderscale::demo {

/// Pictures of one native size, of which each fills its own strip, from left to right.
struct View {
  std::vector<vulkan::Picture> pictures;
  Rect crop;  ///< in native pixels
  vulkan::FilterOptions filter{};
  bool isWholeFit = false;

  /// Where it goes in a window.
  [[nodiscard]] Rect placeIn(Extent window) const;
};

class Screen {
public:
  /// Targets are left in `layout`.
  Screen(Gpu& gpu, VkFormat format, VkImageLayout layout);

  [[nodiscard]] VkRenderPass renderPass() const { return renderPass_.get(); }
  /// The view fills `area`, and the rest is black. `overlay` records in the same render pass.
  void draw(
      VkImageView target, Extent size, Rect area, const View& view, const std::function<void()>& overlay = [] {});

private:
  Gpu& gpu_;
  Owned<VkRenderPass> renderPass_;
  vulkan::OutputFilter filter_;
};

}  // namespace renderscale::demo
