// Windows, and devices.
#include <set>

#include "layer/programs/stage.hpp"

namespace renderscale::test::plain {
namespace {

void showFan(Stage& stage) {
  stage.showFrame([&](VkCommandBuffer commands) { stage.drawFanInto(commands, stage.picture); });
}

template <std::unique_ptr<Window> (*kOpen)()>
void oneWindow(const Show& show) {
  Stage stage(show, {}, kOpen());
  while (!stage.isOver()) showFan(stage);
}

/// As when an emulator shows a game, the picture gets half the window's size, and is stretched into the window.
void halvePicture(Stage& stage, const Show& show) {
  stage.picture = stage.gpu.target(stage.gpu.image({show.size.width / 2, show.size.height / 2}));
  stage.gpu.write(stage.pictureSet, stage.picture);
  stage.mirror = stage.gpu.pipeline(kScreenVert, kStretchFrag, stage.layout, stage.screen.targets[0].pass);
}

void stretched(const Show& show) {
  Stage stage(show);
  halvePicture(stage, show);
  while (!stage.isOver()) showFan(stage);
}

/// The triangle that stretches the picture comes after a larger draw, with no change of state between the two.
void stretchedAfterMesh(const Show& show) {
  Stage stage(show);
  halvePicture(stage, show);
  const auto stretch = [&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, stage.mirror);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, stage.layout, 0, 1, &stage.pictureSet, 0,
                            nullptr);
    vkCmdDraw(commands, 9, 1, 0, 0);
    vkCmdDraw(commands, 3, 1, 0, 0);
  };
  while (!stage.isOver()) {
    const Target& window = stage.screen.acquire();
    stage.screen.submit(record(stage.frameCommands, [&](VkCommandBuffer commands) {
      stage.drawFanInto(commands, stage.picture);
      inPass(commands, window, stretch);
    }));
    stage.present({&stage.screen});
  }
}

/// The picture is stretched through a sampler whose coordinates count texels.
void stretchedTexels(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  stage.picture = gpu.target(gpu.image({show.size.width / 2, show.size.height / 2}));
  gpu.sampler = gpu.make(vkCreateSampler, vkDestroySampler,
                         {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                          .magFilter = VK_FILTER_LINEAR,
                          .minFilter = VK_FILTER_LINEAR,
                          .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                          .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                          .unnormalizedCoordinates = VK_TRUE});
  gpu.write(stage.pictureSet, stage.picture);
  const std::array<VkSpecializationMapEntry, 2> sides{{{0, 0, 4}, {1, 4, 4}}};
  const VkSpecializationInfo size{2, sides.data(), sizeof stage.picture.size, &stage.picture.size};
  PipelineState state(gpu.shader(kScreenVert), gpu.shader(kTexelsFrag), stage.layout, stage.screen.targets[0].pass);
  state.stages[1].pSpecializationInfo = &size;
  stage.mirror = gpu.pipeline(state.info);
  while (!stage.isOver()) showFan(stage);
}

/// Each frame has a new swapchain of another size, and a new picture that is destroyed after it.
void resizing(const Show& show) {
  Stage stage(show);
  while (!stage.isOver()) {
    const uint32_t quarters = 3 + stage.frame % 3;
    const VkExtent2D size{show.size.width * quarters / 4, show.size.height * quarters / 4};
    stage.screen.resize(size);
    const size_t lasting = stage.gpu.objects();
    stage.picture = stage.gpu.target(stage.gpu.image(size));
    stage.gpu.write(stage.pictureSet, stage.picture);
    showFan(stage);
    stage.gpu.destroyDownTo(lasting);
  }
}

/// As a paused game may do, frames 2 to 9 present their images again without drawing to them.
void paused(const Show& show) {
  Stage stage(show);
  std::set<uint32_t> drawn;
  while (!stage.isOver()) {
    const Target& window = stage.screen.acquire();
    const bool draws = drawn.insert(stage.screen.index).second || stage.frame < 2 || stage.frame > 9;
    stage.screen.submit(record(stage.frameCommands, [&](VkCommandBuffer commands) {
      if (!draws) return;
      stage.drawFanInto(commands, stage.picture);
      stage.mirrorInto(commands, window);
    }));
    stage.present({&stage.screen});
  }
}

/// Two swapchains in one present. The second window is smaller, and gets the fan directly.
void windows(const Show& show) {
  const auto window = openOnXvfb();
  Stage stage(show);
  Screen second(stage.gpu, *window, {show.size.width * 3 / 4, show.size.height});
  VkPipeline fan = stage.fanPipeline(second.targets[0].pass);
  VkCommandBuffer secondCommands = stage.gpu.commands();
  while (!stage.isOver()) {
    stage.screen.submit(record(stage.frameCommands, [&](VkCommandBuffer commands) {
      stage.drawFanInto(commands, stage.picture);
      stage.mirrorInto(commands, stage.screen.acquire());
    }));
    second.submit(record(secondCommands, [&](VkCommandBuffer commands) {
      inPass(commands, second.acquire(), [&](VkCommandBuffer) { stage.drawFan(commands, fan); });
    }));
    stage.present({&stage.screen, &second});
  }
}

/// Two instances with a device each take turns, after one that came and went.
void devices(const Show& show) {
  static_cast<void>(Gpu({}));
  Stage first(show);
  Stage second(show, {VK_API_VERSION_1_3});
  while (!first.isOver()) {
    showFan(first);
    showFan(second);
  }
}

}  // namespace

Scenes windowScenes() {
  return {{"x11", oneWindow<openOnXvfb>},
          {"wayland", oneWindow<openOnWeston>},
          {"stretched", stretched},
          {"stretched_after_mesh", stretchedAfterMesh},
          {"stretched_texels", stretchedTexels},
          {"resizing", resizing},
          {"paused", paused},
          {"windows", windows},
          {"devices", devices}};
}

}  // namespace renderscale::test::plain
