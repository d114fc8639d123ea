// What the scenes share: a window, a fan of thin triangles to draw, and a picture that is mirrored into the window.
#pragma once

#include <map>

#include "layer/programs/gpu.hpp"
#include "shaders.hpp"
#include "support/pacing/window.hpp"

namespace renderscale::test::plain {

inline constexpr uint32_t kBlades = 24;

/// From the command line.
struct Show {
  VkExtent2D size{};
  uint32_t frames = 0;
  const char* afterFrame = nullptr;  ///< a shell command, which finds the frame's number in $FRAME
};

/// A window's swapchain.
class Screen {
public:
  Screen(Gpu& gpu, Window& window, VkExtent2D size);

  /// Replaces the swapchain and its targets.
  void resize(VkExtent2D size);
  const Target& acquire();
  /// Submits the commands that fill the acquired image.
  void submit(VkCommandBuffer commands) const { gpu_.submit({&commands, 1}, acquired_, drawn_[index]); }

  std::vector<Target> targets;
  uint32_t index = 0;  ///< of the acquired one

private:
  friend class Stage;

  Gpu& gpu_;
  Window& window_;
  VkSurfaceKHR surface_;
  VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
  VkSemaphore acquired_;
  std::vector<VkSemaphore> drawn_;
};

class Stage {
  Show show_;
  std::shared_ptr<Window> window_;

public:
  explicit Stage(const Show& show, Needs needs = {}, std::shared_ptr<Window> window = openOnXvfb());

  /// The fan's pipeline, as `change` alters it.
  VkPipeline fanPipeline(VkRenderPass pass, const std::function<void(PipelineState&)>& change = {});
  /// With the usual pipeline, unless one is given.
  void drawFan(VkCommandBuffer commands, VkPipeline pipeline = VK_NULL_HANDLE, uint32_t firstBlade = 0,
               uint32_t blades = kBlades) const;
  /// A whole pass.
  void drawFanInto(VkCommandBuffer commands, const Target& target) const;
  void mirrorInto(VkCommandBuffer commands, const Target& window) const;

  /// A frame in which `draw` fills the picture.
  void showFrame(const Recorder& draw);
  /// Presents the screens' acquired images together, and waits.
  void present(const std::vector<Screen*>& screens);
  [[nodiscard]] bool isOver() const { return frame >= show_.frames; }
  void play(const Recorder& draw) {
    while (!isOver()) showFrame(draw);
  }

  Gpu gpu;
  Screen screen;
  uint32_t frame = 0;
  Target picture;
  /// Of one sampled image, which in `pictureSet` is the picture.
  VkDescriptorSetLayout setLayout;
  VkDescriptorSet pictureSet;
  VkPipelineLayout layout;
  VkPipeline fan;
  VkPipeline mirror;
  VkCommandBuffer frameCommands;
};

using Scenes = std::map<std::string, void (*)(const Show&)>;
Scenes commandScenes();
Scenes descriptorScenes();
Scenes imageScenes();
Scenes queueScenes();
Scenes windowScenes();

}  // namespace renderscale::test::plain
